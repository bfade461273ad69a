// What the inspector, which is sent to a page only when it is asked for, may import from these modules.
import {reaches} from './aim.js';
import {channelsOf} from './colours.js';
import {area, attr, boxOf, climb, eachChild, elementAt, holds, intersect, isVisible, overlaps, parentOf, rangeOver, referenced, tagOf, viewport} from './dom.js';
import {blockingLayer} from './layers.js';
import {accessibleName, ariaName, contentText, labelName} from './names.js';
import {anyId, nodeOf} from './refs.js';
import {FIELD_ROLES, ariaRole, impliedRole, roleOf} from './roles.js';
import {isConcealed, isFloating, overflowClip} from './sight.js';

export const lent = () => ({
  reaches, channelsOf, area, attr, boxOf, climb, eachChild, elementAt, holds, intersect, isVisible, overlaps, parentOf, rangeOver, referenced, tagOf, viewport,
  blockingLayer, accessibleName, ariaName, contentText, labelName, anyId, nodeOf, FIELD_ROLES, ariaRole, impliedRole, roleOf, isConcealed, isFloating, overflowClip,
});
