import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace/dist/components/button/button.js';
import '@shoelace-style/shoelace/dist/components/checkbox/checkbox.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/radio-group/radio-group.js';
import '@shoelace-style/shoelace/dist/components/radio/radio.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import {colours, countries, isOff} from '../options.js';

// A value may hold no space here.
const options = labels => labels.map(label => `<sl-option value="${label.replaceAll(' ', '_')}" ${isOff(label) ? 'disabled' : ''}>${label}</sl-option>`).join('');
root.innerHTML = `
  <sl-input id="Name" label="Name" value="Old name" clearable></sl-input>
  <sl-select id="Country" label="Country" value="Nigeria">${options(countries)}</sl-select>
  <sl-select id="Colours" label="Colours" value="Dark_red" multiple>${options(colours)}</sl-select>
  <sl-radio-group id="Delivery" label="Delivery" value="Standard"><sl-radio value="Standard">Standard</sl-radio><sl-radio value="Express">Express</sl-radio></sl-radio-group>
  <p><sl-checkbox id="agree">I agree</sl-checkbox> <sl-switch id="dark" checked>Dark mode</sl-switch></p>
  <sl-button id="save">Save</sl-button>`;
for (const id of ['Name', 'Country', 'Colours', 'Delivery']) state[id] = () => window[id].value;
let saves = 0;
save.addEventListener('click', () => saves++);
Object.assign(state, {agree: () => agree.checked, dark: () => dark.checked, saves: () => saves});
