import {hasBinding, leaving, replace, scope} from './channel.js';
import {takeDownloads} from './downloads.js';
import {confineFrames} from './frames.js';
import {reopenLinks} from './links.js';
import {deferSockets} from './sockets.js';

// Pages test for these and do without, as they must in other browsers.
for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport', 'WebSocketStream', 'SharedWorker']) replace(scope, name);

if (scope.ServiceWorkerContainer) {
  replace(scope.ServiceWorkerContainer.prototype, 'register', () => Promise.reject(new DOMException('Service workers are off in this tab.', 'SecurityError')));
}

if (hasBinding) {
  deferSockets();
  if (scope.document) {
    takeDownloads();
    reopenLinks();
    confineFrames();
    // Chrome itself fetches what speculation rules name, a moment after this has run.
    const rules = document.getElementsByTagName('script');
    new MutationObserver((_, observer) => {
      if (leaving.aborted) return observer.disconnect();
      for (let i = rules.length - 1; i >= 0; i--) if (rules[i].type.trim().toLowerCase() === 'speculationrules') rules[i].remove();
    }).observe(document, {childList: true, subtree: true});
  }
}
