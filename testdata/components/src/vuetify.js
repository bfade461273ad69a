import { createApp, h, ref, watchEffect } from "vue";
import { createVuetify } from "vuetify";
import { aliases, mdi } from "vuetify/iconsets/mdi-svg";
import { VApp, VAutocomplete, VBtn, VBtnToggle, VDateInput, VOtpInput, VSelect, VSlider } from "vuetify/components";
import "vuetify/styles";

const items = ["Chile", "Egypt", "Kenya", "Peru", "Portugal"];

// A case is [widget, its properties, whether a value is the goal, a caption above it, its children].
const cases = {
  select: [VSelect, { label: "Country", items }, (v) => v == "Peru"],
  multi: [VSelect, { label: "Markets", items, multiple: true, chips: true }, (v) => v == "Chile,Peru"],
  autocomplete: [VAutocomplete, { label: "Country", items }, (v) => v == "Portugal"],
  date: [VDateInput, { label: "Due date" }, (v) => v?.toDateString() == "Mon Mar 15 2027"],
  slider: [VSlider, { label: "Volume", step: 1 }, (v) => v == 65],
  code: [VOtpInput, {}, (v) => v == "482913", "Code"],
  buttons: [VBtnToggle, {}, (v) => v == "Month", "Period", () => ["Day", "Week", "Month"].map((text) => h(VBtn, { text, value: text }))],
};

const [widget, props, reached, caption, children] = cases[location.search.slice(1)];
const value = ref();
watchEffect(() => { document.title = reached(value.value) ? "PASS" : "Task"; });
const page = () => h("div", { style: "width: 480px; margin: 20px" }, [caption && h("p", caption), h(widget, { ...props, modelValue: value.value, "onUpdate:modelValue": (v) => { value.value = v; } }, children)]);
createApp(() => h(VApp, page)).use(createVuetify({ icons: { defaultSet: "mdi", aliases, sets: { mdi } } })).mount("#app");
