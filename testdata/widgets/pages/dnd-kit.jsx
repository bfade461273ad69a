import {DndContext, PointerSensor, closestCenter, useSensor, useSensors} from '@dnd-kit/core';
import {SortableContext, arrayMove, useSortable} from '@dnd-kit/sortable';
import {CSS} from '@dnd-kit/utilities';
import {mount, useKept} from '../react.js';

function Item({id}) {
  const {attributes, listeners, setNodeRef, transform, transition} = useSortable({id});
  return <div ref={setNodeRef} style={{padding: 8, border: '1px solid', transform: CSS.Transform.toString(transform), transition}} {...attributes} {...listeners}>{id}</div>;
}

function List({name, initial, constraint}) {
  const [order, set] = useKept(name, initial), items = order.split(' ');
  const drop = ({active, over}) => over && set(arrayMove(items, items.indexOf(active.id), items.indexOf(over.id)).join(' '));
  return <DndContext sensors={useSensors(useSensor(PointerSensor, {activationConstraint: constraint}))} collisionDetection={closestCenter} onDragEnd={drop}>
    <h3>{name}</h3><SortableContext items={items}>{items.map(id => <Item key={id} id={id}/>)}</SortableContext>
  </DndContext>;
}

mount(<>
  <List name="Distance" initial="Apple Banana Cherry Damson" constraint={{distance: 10}}/>
  <List name="Hold" initial="Ant Bee Cat Dog" constraint={{delay: 250, tolerance: 5}}/>
</>);
