import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Calendar } from "primereact/calendar";
import { CascadeSelect } from "primereact/cascadeselect";
import { Dropdown } from "primereact/dropdown";
import { MultiSelect } from "primereact/multiselect";
import { SelectButton } from "primereact/selectbutton";
import { TreeSelect } from "primereact/treeselect";
import "primereact/resources/themes/saga-blue/theme.css";

const countries = ["Chile", "Egypt", "Kenya", "Peru", "Portugal"];
const offices = [{ key: "eu", label: "Europe", children: [{ key: "fr", label: "France", children: [{ key: "ly", label: "Lyon" }, { key: "pa", label: "Paris" }] }] }, { key: "as", label: "Asia", children: [{ key: "jp", label: "Japan", children: [{ key: "os", label: "Osaka" }] }] }];
const field = (label, Widget, props) => (v, set) => <><label htmlFor="field">{label}</label> <Widget inputId="field" value={v} onChange={(e) => set(e.value)} style={{ width: 300 }} {...props} /></>;

// A case is [the first value, whether a value is the goal, the widget].
const cases = {
  dropdown: [null, (v) => v == "Peru", field("Country", Dropdown, { options: countries, placeholder: "Choose one" })],
  filter: ["Chile", (v) => v == "Portugal", field("Country", Dropdown, { options: countries, filter: true })],
  virtual: [null, (v) => v == "Item 40", field("Item", Dropdown, { options: Array.from({ length: 1000 }, (_, i) => `Item ${i}`), virtualScrollerOptions: { itemSize: 38 } })],
  multi: [[], (v) => v.join() == "Chile,Peru", field("Markets", MultiSelect, { options: countries })],
  cascade: [null, (v) => v?.key == "ly", field("Office", CascadeSelect, { options: offices, optionLabel: "label", optionGroupLabel: "label", optionGroupChildren: ["children", "children"] })],
  tree: [null, (v) => v == "ly", field("Office", TreeSelect, { options: offices })],
  date: [null, (v) => v?.toDateString() == "Mon Mar 15 2027", field("Due date", Calendar)],
  buttons: ["Day", (v) => v == "Month", (v, set) => <><p>Period</p><SelectButton value={v} onChange={(e) => set(e.value)} options={["Day", "Week", "Month"]} /></>],
};

const [first, reached, widget] = cases[location.search.slice(1)];
function Page() {
  const [value, set] = useState(first);
  document.title = reached(value) ? "PASS" : "Task";
  return widget(value, set);
}
createRoot(document.getElementById("app")).render(<Page />);
