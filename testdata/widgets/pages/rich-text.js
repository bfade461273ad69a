import {Editor} from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import {addBox} from '../fields.js';

const quill = new Quill(addBox('Quill'), {theme: 'snow'});
quill.setText('old one\nold two');
const tiptap = new Editor({element: addBox('TipTap'), extensions: [StarterKit], content: '<p>old one</p><p>old two</p>'});
Object.assign(state, {Quill: () => quill.getText().slice(0, -1), TipTap: () => tiptap.getText({blockSeparator: '\n'})});
