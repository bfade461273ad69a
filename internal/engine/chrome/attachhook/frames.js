// An attached Chrome has no blocklist of ours, and would hand a frame's mailto: to another
// program. A content security policy stops that, and stays in force once its element has gone.

export function confineFrames() {
  if (document.contentType !== 'text/html') return;
  const meta = Object.assign(document.createElement('meta'), {httpEquiv: 'Content-Security-Policy', content: 'frame-src __SOURCES__; object-src __SOURCES__'});
  if (document.documentElement) {
    document.head?.appendChild(meta).remove();
    return;
  }
  const html = document.appendChild(document.createElement('html'));
  html.appendChild(document.createElement('head')).append(meta);
  html.remove();
}
