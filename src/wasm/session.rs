//! What the playground calls. The methods of the same names in `explore` say what each does.

use wasm_bindgen::prelude::*;

use super::convert::{from_js, now, to_js};
use crate::explore;

#[wasm_bindgen(js_name = targetChoices, unchecked_return_type = "TargetChoice[]")]
pub fn target_choices() -> JsValue {
    to_js(&explore::targets())
}

#[wasm_bindgen]
pub fn opcode(triple: &str, name: &str) -> Option<String> {
    explore::opcode(triple, name).map(str::to_owned)
}

#[wasm_bindgen]
pub struct Session(explore::Session);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn open(text: String, flags: Vec<String>) -> Session {
        Session(explore::Session::open(text, &flags, Some(now)))
    }

    #[wasm_bindgen(unchecked_return_type = "Summary")]
    pub fn summary(&self) -> JsValue {
        to_js(&self.0.summary())
    }

    #[wasm_bindgen(unchecked_return_type = "StepStat[]")]
    pub fn history(&self, unit: i32) -> JsValue {
        to_js(&self.0.history(unit))
    }

    #[wasm_bindgen(js_name = changedUnits, unchecked_return_type = "number[]")]
    pub fn changed_units(&self, step: usize) -> JsValue {
        to_js(&self.0.changed_units(step))
    }

    #[wasm_bindgen(unchecked_return_type = "Diff")]
    pub fn diff(
        &self,
        unit: i32,
        #[wasm_bindgen(unchecked_param_type = "At")] from: JsValue,
        #[wasm_bindgen(unchecked_param_type = "At")] to: JsValue,
    ) -> Result<JsValue, JsValue> {
        Ok(to_js(&self.0.diff(unit, from_js(from, "`from`")?, from_js(to, "`to`")?)))
    }

    #[wasm_bindgen(unchecked_return_type = "LinkedRemark[]")]
    pub fn remarks(&self, unit: i32, step: usize) -> JsValue {
        to_js(&self.0.remarks(unit, step))
    }

    #[wasm_bindgen(unchecked_return_type = "Emitted")]
    pub fn output(&self) -> JsValue {
        to_js(&self.0.output())
    }

    pub fn text(&self, step: usize) -> String {
        self.0.text(step)
    }

    #[wasm_bindgen(unchecked_return_type = "Lineage")]
    pub fn follow(&self, unit: i32, id: usize) -> JsValue {
        to_js(&self.0.follow(unit, id))
    }

    #[wasm_bindgen(unchecked_return_type = "Place | undefined")]
    pub fn locate(&self, line: usize) -> JsValue {
        to_js(&self.0.locate(line))
    }

    #[wasm_bindgen(js_name = outputLines, unchecked_return_type = "OutputLine[]")]
    pub fn output_lines(&self) -> JsValue {
        to_js(&self.0.output_lines())
    }

    #[wasm_bindgen(unchecked_return_type = "Block[]")]
    pub fn graph(&self, unit: i32, step: usize) -> JsValue {
        to_js(&self.0.graph(unit, step))
    }

    #[wasm_bindgen(js_name = liveRanges, unchecked_return_type = "LiveRange[]")]
    pub fn live_ranges(&self, unit: i32, step: usize) -> JsValue {
        to_js(&self.0.live_ranges(unit, step))
    }

    #[wasm_bindgen(unchecked_return_type = "Packet[]")]
    pub fn packets(&self, unit: i32, step: usize) -> JsValue {
        to_js(&self.0.packets(unit, step))
    }

    #[wasm_bindgen(unchecked_return_type = "Signature")]
    pub fn signature(&self, unit: i32) -> JsValue {
        to_js(&self.0.signature(unit))
    }

    #[wasm_bindgen(unchecked_return_type = "RunResult")]
    pub fn run(
        &self,
        step: usize,
        #[wasm_bindgen(unchecked_param_type = "Launch")] launch: JsValue,
        pause_after: Option<u32>,
    ) -> Result<JsValue, JsValue> {
        Ok(to_js(&self.0.run(step, &from_js(launch, "the launch")?, pause_after.map(u64::from))))
    }

    #[wasm_bindgen(js_name = checkPasses, unchecked_return_type = "PassCheck[]")]
    pub fn check_passes(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Launch")] launch: JsValue,
    ) -> Result<JsValue, JsValue> {
        Ok(to_js(&self.0.check_passes(&from_js(launch, "the launch")?)))
    }
}
