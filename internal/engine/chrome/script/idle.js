// Holds a page's endless animations still while its tab is not in use. Drawing them would keep a core busy.
import {queryAll, roots} from './dom.js';
import {askHooks} from './hooks.js';

/** @type {(() => void)[]} */
const resumptions = [];

function holdAnimations() {
  for (const animation of [...roots].flatMap(root => root.getAnimations())) {
    const rate = animation.playbackRate;
    if (!rate || animation.effect?.getComputedTiming().endTime !== Infinity) continue;
    animation.playbackRate = 0;
    resumptions.push(() => { animation.playbackRate ||= rate; });
  }
}

export function goIdle() {
  askHooks('idle');
  holdAnimations();
  addEventListener('animationstart', holdAnimations, true);
  for (const svg of queryAll('svg:has(animate,animateTransform,animateMotion)')) {
    if (!(svg instanceof SVGSVGElement) || svg.animationsPaused()) continue;
    svg.pauseAnimations();
    resumptions.push(() => svg.unpauseAnimations());
  }
}

export function endIdle() {
  removeEventListener('animationstart', holdAnimations, true);
  for (const resume of resumptions.splice(0)) resume();
  askHooks('inUse');
}
