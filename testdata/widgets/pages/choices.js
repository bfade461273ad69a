import Choices from 'choices.js';
import 'choices.js/public/assets/styles/choices.css';
import {searchCities, selectFields} from '../options.js';

root.innerHTML = selectFields;
const widgets = {
  Country: new Choices('#country'),
  Colours: new Choices('#colours', {removeItemButton: true}),
  Size: new Choices('#size', {searchEnabled: false}),
  City: new Choices('#city', {searchChoices: false}),
  Frozen: new Choices('#frozen'),
};
city.addEventListener('search', async ({detail}) => widgets.City.setChoices((await searchCities(detail.value)).map(value => ({value, label: value})), 'value', 'label', true));
frozen.addEventListener('change', () => widgets.Frozen.setChoiceByValue('Guinea-Bissau'));
for (const [label, widget] of Object.entries(widgets)) state[label] = () => widget.getValue(true);
