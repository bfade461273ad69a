import {javascript} from '@codemirror/lang-javascript';
import ace from 'ace-builds';
import 'ace-builds/src-noconflict/mode-javascript';
import {EditorView, basicSetup} from 'codemirror';
import CodeMirror from 'codemirror5';
import 'codemirror5/addon/edit/closebrackets';
import 'codemirror5/lib/codemirror.css';
import 'codemirror5/mode/javascript/javascript';
import {addBox} from '../fields.js';

const old = 'old one\nold two';
const five = CodeMirror(addBox('CodeMirror 5'), {value: old, lineNumbers: true, autoCloseBrackets: true});
five.setSize(null, 110);
const six = new EditorView({parent: addBox('CodeMirror 6'), doc: old, extensions: [basicSetup, javascript(), EditorView.theme({'&': {height: '110px'}})]});
const box = addBox('Ace');
box.style.height = '110px';
const editor = ace.edit(box, {value: old, mode: 'ace/mode/javascript', useWorker: false});
// Its field takes keys, but the editor drops them.
const locked = CodeMirror(addBox('Locked'), {value: old});
locked.setSize(null, 60);
locked.on('beforeChange', (_, change) => change.cancel());
Object.assign(state, {'CodeMirror 5': () => five.getValue(), 'CodeMirror 6': () => six.state.doc.toString(), Ace: () => editor.getValue(), Locked: () => locked.getValue()});
