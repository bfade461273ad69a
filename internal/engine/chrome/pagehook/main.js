import {openChannel} from './channel.js';
import {watchClipboard} from './clipboard.js';
import {watchDrops} from './drops.js';
import {watchErrors} from './errors.js';
import {slowIdleFrames} from './idle.js';
import {replacePickers} from './pickers.js';
import {answerPrompts} from './prompts.js';
import {cancelOtherSchemes} from './schemes.js';

openChannel();
cancelOtherSchemes();
answerPrompts();
replacePickers();
watchDrops();
watchClipboard();
watchErrors();
slowIdleFrames();
