import { createApp, h, ref, watchEffect } from "vue";
import { ElCascader, ElDatePicker, ElFormItem, ElRadioButton, ElRadioGroup, ElSelectV2, ElTimePicker, ElTreeSelect } from "element-plus";
import "element-plus/dist/index.css";

const node = (label, ...children) => ({ label, value: label, children: children.length ? children : undefined });
const offices = [node("Europe", node("France", node("Lyon"), node("Paris"))), node("Asia", node("Japan", node("Osaka")))];

// A case is [label, widget, its properties, the value that is the goal, its children].
const cases = {
  time: ["Start time", ElTimePicker, { format: "HH:mm", valueFormat: "HH:mm" }, "14:30"],
  date: ["Due date", ElDatePicker, { valueFormat: "YYYY-MM-DD" }, "2027-03-15"],
  range: ["Stay", ElDatePicker, { type: "daterange", valueFormat: "YYYY-MM-DD", startPlaceholder: "Arrival", endPlaceholder: "Departure" }, "2027-03-15,2027-03-20"],
  cascader: ["Office", ElCascader, { options: offices }, "Europe,France,Lyon"],
  tree: ["Office", ElTreeSelect, { data: offices }, "Lyon"],
  virtual: ["Item", ElSelectV2, { options: Array.from({ length: 300 }, (_, i) => node(`Item ${i}`)) }, "Item 40"],
  buttons: ["Period", ElRadioGroup, {}, "Month", () => ["Day", "Week", "Month"].map((label) => h(ElRadioButton, { label, value: label }))],
};

const [label, widget, props, goal, children] = cases[location.search.slice(1)];
const value = ref();
watchEffect(() => { document.title = String(value.value) == goal ? "PASS" : "Task"; });
createApp(() => h(ElFormItem, { label, style: "width: 480px" }, () => h(widget, { ...props, modelValue: value.value, "onUpdate:modelValue": (v) => { value.value = v; } }, children))).mount("#app");
