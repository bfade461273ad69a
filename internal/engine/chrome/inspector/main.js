// The entry of the inspector: functions that join the page script's when the first is asked for.
// Of that script's modules, these may import what its `lent` lists.
import {accessibilityFaults} from './a11y.js';
import {layoutFaults} from './layout.js';
import {storedData} from './storage.js';
import {computedStyles} from './styles.js';

export const inspectorAPI = {accessibilityFaults, layoutFaults, storedData, computedStyles};
