import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';
import noUiSlider from 'nouislider';
import 'nouislider/dist/nouislider.css';
import {addBox, addInput} from '../fields.js';

const volume = noUiSlider.create(addBox('Volume'), {start: 20, step: 1, range: {min: 0, max: 100}});
const price = noUiSlider.create(addBox('Price'), {start: [100, 9000], step: 10, range: {min: 0, max: 10000}, handleAttributes: [{'aria-label': 'Lowest price'}, {'aria-label': 'Highest price'}]});
Object.assign(state, {Volume: () => volume.get(true), Price: () => price.get().map(Number)});
for (const [label, options] of [['Arrival', {}], ['Departure', {allowInput: true, maxDate: '2031-12-31'}]]) {
  const picker = flatpickr(addInput(label), {defaultDate: '2031-03-09', ...options});
  state[label] = () => picker.selectedDates.map(date => picker.formatDate(date, 'Y-m-d')).join();
}
