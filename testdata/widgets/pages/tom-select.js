import TomSelect from 'tom-select';
import 'tom-select/dist/css/tom-select.css';
import {searchCities, selectFields} from '../options.js';

root.innerHTML = selectFields;
const widgets = {
  Country: new TomSelect('#country'),
  Colours: new TomSelect('#colours', {plugins: ['remove_button']}),
  Size: new TomSelect('#size', {controlInput: null}),
  City: new TomSelect('#city', {load: (text, done) => searchCities(text).then(found => done(found.map(value => ({value, text: value}))))}),
  Frozen: new TomSelect('#frozen', {onChange() { this.setValue('Guinea-Bissau', true); }}),
};
for (const [label, widget] of Object.entries(widgets)) state[label] = () => widget.getValue();
