// Colours as a person would tell them.

/** Each hue's name, by the angle at which it ends. @type {[number, string][]} */
const HUES = [[15, 'red'], [45, 'orange'], [70, 'yellow'], [170, 'green'], [190, 'cyan'], [255, 'blue'], [310, 'purple'], [345, 'pink'], [360, 'red']];

/** @type {Map<string, number[]>} */
const channelsByColour = new Map();

/** Red, green, blue and alpha from 0 to 1. Painting a dot reads every syntax that CSS has. @param {string} colour */
export function channelsOf(colour) {
  let channels = channelsByColour.get(colour);
  if (channels) return channels;
  const pen = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
  if (!pen || !CSS.supports('color', colour)) return [0, 0, 0, 0];
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  channels = [...pen.getImageData(0, 0, 1, 1).data].map(value => value / 255);
  if (channelsByColour.size < 1000) channelsByColour.set(colour, channels);
  return channels;
}

/** '' for what is no colour, or cannot be seen. @param {string} colour */
export function colourName(colour) {
  const [red, green, blue, alpha] = channelsOf(colour);
  if (alpha < 0.05) return '';
  const high = Math.max(red, green, blue), low = Math.min(red, green, blue), light = (high + low) / 2;
  if (high - low < 0.1) return light < 0.15 ? 'black' : light > 0.93 ? 'white' : 'grey';
  const hue = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180 / Math.PI + 360) % 360;
  const name = HUES.find(([end]) => hue < end)?.[1] ?? 'red';
  if (name === 'orange' && high < 0.7) return 'brown';
  return name === 'red' && light > 0.8 ? 'pink' : name;
}

/** Whether text is drawn in a grey halfway to its background, be that light or dark. @param {CSSStyleDeclaration} style */
export function isFaint({color, opacity}) {
  const [red, green, blue, alpha] = channelsOf(color), light = (red + green + blue) / 3;
  return alpha * Number(opacity) < 0.7 || (light > 0.42 && light < 0.8);
}
