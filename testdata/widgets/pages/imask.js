import IMask from 'imask';
import {addInput} from '../fields.js';

const phone = IMask(addInput('Phone', '2025550100'), {mask: '+{1} (000) 000-0000', lazy: false});
const price = IMask(addInput('Price', '5'), {mask: '$num', blocks: {num: {mask: Number, thousandsSeparator: ',', radix: '.', scale: 2, padFractionalZeros: true}}});
const euros = IMask(addInput('Euros'), {mask: Number, thousandsSeparator: '.', radix: ',', mapToRadix: [], scale: 2});
const date = IMask(addInput('Date'), {mask: Date, lazy: false});
Object.assign(state, {Phone: () => phone.unmaskedValue, Price: () => Number(price.unmaskedValue), Euros: () => euros.typedValue, Date: () => date.value});
