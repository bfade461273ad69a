import * as monaco from 'monaco-editor/editor/editor.api.js';
import {addBox} from '../fields.js';

monaco.languages.register({id: 'braces'});
monaco.languages.setLanguageConfiguration('braces', {brackets: [['{', '}'], ['(', ')'], ['[', ']']]});
const box = addBox('Monaco');
box.style.height = '150px';
const editor = monaco.editor.create(box, {value: 'old one\nold two', language: 'braces', minimap: {enabled: false}});
state.Monaco = () => editor.getValue();
