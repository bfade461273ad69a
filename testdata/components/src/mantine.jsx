import { useState } from "react";
import { createRoot } from "react-dom/client";
import { MantineProvider, MultiSelect, PinInput, Rating, SegmentedControl, TagsInput } from "@mantine/core";
import "@mantine/core/styles.css";

// A case is [the first value, whether a value is the goal, the widget].
const cases = {
  rating: [0, (v) => v == 4, (v, set) => <><p>Rating</p><Rating value={v} onChange={set} /></>],
  segmented: ["Day", (v) => v == "Month", (v, set) => <><p>Period</p><SegmentedControl value={v} onChange={set} data={["Day", "Week", "Month"]} /></>],
  multi: [["Chile"], (v) => v.join() == "Chile,Kenya,Peru", (v, set) => <MultiSelect label="Markets" searchable value={v} onChange={set} data={["Chile", "Egypt", "Kenya", "Peru"]} />],
  pin: ["", (v) => v == "4829", (v, set) => <><p>Code</p><PinInput value={v} onChange={set} /></>],
  tags: [[], (v) => v.join() == "urgent", (v, set) => <TagsInput label="Tags" value={v} onChange={set} />],
};

const [first, reached, widget] = cases[location.search.slice(1)];
function Page() {
  const [value, set] = useState(first);
  document.title = reached(value) ? "PASS" : "Task";
  return <MantineProvider><div style={{ width: 420, margin: 20 }}>{widget(value, set)}</div></MantineProvider>;
}
createRoot(document.getElementById("app")).render(<Page />);
