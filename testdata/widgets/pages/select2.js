import $ from 'jquery';
import select2 from 'select2';
import 'select2/dist/css/select2.css';
import {searchCities, selectFields} from '../options.js';

select2(window, $);
root.innerHTML = selectFields;
$('#country, #colours').select2();
$('#size').select2({minimumResultsForSearch: Infinity});
$('#city').select2({minimumInputLength: 2, ajax: {delay: 250, transport: ({data}, done) => void searchCities(data.term).then(found => done({results: found.map(text => ({id: text, text}))}))}});
$('#frozen').select2().on('select2:selecting', event => event.preventDefault());
for (const label of ['Country', 'Colours', 'Size', 'City', 'Frozen']) state[label] = () => $('#' + label.toLowerCase()).val();
