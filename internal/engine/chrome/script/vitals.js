// Web Vitals of this document, from what Chrome has buffered: nothing is observed until it is asked for.

/** @param {string} type @returns {any[]} */
function bufferedEntries(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({type, buffered: true});
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** Cumulative Layout Shift is the worst burst of shifts: at most 1 s apart, and 5 s in all. */
function worstShiftBurst() {
  let worst = 0, sum = 0, first = -Infinity, last = -Infinity;
  for (const {startTime, value, hadRecentInput} of bufferedEntries('layout-shift')) {
    if (hadRecentInput) continue;
    if (startTime - last >= 1000 || startTime - first >= 5000) [sum, first] = [0, startTime];
    last = startTime;
    sum += value;
    worst = Math.max(worst, sum);
  }
  return worst;
}

/** Total Blocking Time is what long tasks took beyond 50 ms each. @param {number} from the first paint */
function blockingTime(from) {
  return bufferedEntries('longtask').reduce((sum, task) => sum + Math.max(0, task.startTime + task.duration - Math.max(task.startTime, from) - 50), 0);
}

export const vitalsAPI = {
  vitals() {
    const [load] = bufferedEntries('navigation'), largest = bufferedEntries('largest-contentful-paint').at(-1);
    const fcp = bufferedEntries('paint').find(paint => paint.name === 'first-contentful-paint')?.startTime, element = largest?.element;
    return {
      ttfb: load?.responseStart || null, parsed: load?.domContentLoadedEventEnd || null, loaded: load?.loadEventEnd || null,
      fcp, lcp: largest?.startTime, cls: worstShiftBurst(), tbt: blockingTime(fcp ?? Infinity),
      largest: element ? element.localName + (element.id ? '#' + element.id : '') : '',
    };
  },
};
