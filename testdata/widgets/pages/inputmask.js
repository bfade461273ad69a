import Inputmask from 'inputmask';
import {addInput} from '../fields.js';

const phone = Inputmask('+1 (999) 999-9999').mask(addInput('Phone', '2025550100'));
const price = Inputmask('currency', {prefix: '$'}).mask(addInput('Price', '5'));
const date = Inputmask('datetime', {inputFormat: 'dd.mm.yyyy'}).mask(addInput('Date'));
Object.assign(state, {Phone: () => '1' + phone.unmaskedvalue(), Price: () => Number(price.unmaskedvalue()), Date: () => date.el.value});
