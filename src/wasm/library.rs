//! What the npm package calls: the crate's public functions. A refusal is thrown as an array of diagnostics.

use serde::{Deserialize, Serialize, Serializer};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::convert::{from_js, to_js};
use crate::Diagnostic;

/// How to compile.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// A name from `targets()`, or a triple. By default the input's.
    target: Option<String>,
    /// The processor, such as `sm_80`.
    cpu: Option<String>,
    /// The target's features, such as `+ptx78`, separated by commas.
    features: Option<String>,
    /// 0 to 3. By default 2.
    opt_level: Option<u8>,
    /// Optimises functions that are marked `optnone`.
    ignore_optnone: bool,
    /// Runs the verifier after every pass.
    verify: bool,
    /// The ids of passes to skip.
    disable_passes: Vec<String>,
    /// The ids of rules to switch off.
    disable_rules: Vec<String>,
    /// Options of the passes, such as `{ "max-hsdr": 1 }`.
    #[tsify(type = "Record<string, string | number | boolean>")]
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pass_options: JsValue,
    /// Takes the input as the result of this step. Machine IR needs none, because it names its own.
    start_after: Option<String>,
    /// Ends after this step, with IR as the output.
    stop_after: Option<String>,
}

type Setter = fn(crate::Options, &str) -> crate::Options;

/// The keys of [`Options`]. Its reader looks up those that it knows, and so would miss a misspelled one.
const KEYS: &str =
    "target cpu features optLevel ignoreOptnone verify disablePasses disableRules passOptions startAfter stopAfter";

/// The keys of an object, each with its value as text.
fn entries(object: &JsValue) -> Vec<(String, String)> {
    let pairs = object.dyn_ref().map(js_sys::Object::entries).into_iter().flatten();
    let text = |pair: &JsValue, index| string_of(&pair.unchecked_ref::<js_sys::Array>().get(index));
    pairs.map(|pair| (text(&pair, 0), text(&pair, 1))).collect()
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String)]
    fn string_of(value: &JsValue) -> String;
}

fn read_options(object: JsValue) -> Result<crate::Options, JsValue> {
    use crate::Options as Core;
    if let Some((key, _)) = entries(&object).iter().find(|(key, _)| !KEYS.split(' ').any(|known| known == key)) {
        return Err(js_sys::TypeError::new(&format!("there is no option `{key}`; the options are: {KEYS}")).into());
    }
    let given: Options = from_js(object, "the options")?;
    let mut options = Core::new().ignore_optnone(given.ignore_optnone).verify(given.verify);
    let texts: [(&[String], Setter); 7] = [
        (given.target.as_slice(), Core::target),
        (given.cpu.as_slice(), Core::cpu),
        (given.features.as_slice(), Core::features),
        (given.start_after.as_slice(), Core::start_after),
        (given.stop_after.as_slice(), Core::stop_after),
        (&given.disable_passes, Core::disable_pass),
        (&given.disable_rules, Core::disable_rule),
    ];
    for (values, set) in texts {
        options = values.iter().fold(options, |options, value| set(options, value));
    }
    for (name, value) in entries(&given.pass_options) {
        options = options.pass_option(&name, &value);
    }
    Ok(given.opt_level.into_iter().fold(options, Core::level))
}

/// What a compile made.
#[derive(Serialize, Tsify)]
pub struct Output<'a> {
    /// PTX, SPIR-V assembly, Hexagon assembly or AMD IL; IR with `stopAfter`.
    assembly: &'a str,
    /// The SPIR-V module. Other targets have none.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_bytes")]
    #[tsify(type = "Uint8Array", optional)]
    binary: Option<&'a [u8]>,
    /// The warnings.
    diagnostics: &'a [Diagnostic],
}

fn as_bytes<S: Serializer>(bytes: &Option<&[u8]>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes.unwrap_or_default())
}

fn show(output: &crate::Output) -> JsValue {
    to_js(&Output { assembly: &output.assembly, binary: output.binary.as_deref(), diagnostics: &output.diagnostics })
}

fn refusal(error: crate::Error) -> JsValue {
    to_js(&error.diagnostics)
}

#[wasm_bindgen(unchecked_return_type = "Output")]
pub fn compile(text: &str, options: JsValue) -> Result<JsValue, JsValue> {
    Ok(show(&crate::compile(text, &read_options(options)?).map_err(refusal)?))
}

#[wasm_bindgen(unchecked_return_type = "RunOutput")]
pub fn run(text: &str, launch: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    Ok(to_js(&crate::api::run_launch(text, &from_js(launch, "the launch")?, &read_options(options)?).map_err(refusal)?))
}

#[wasm_bindgen(unchecked_return_type = "TargetInfo[]")]
pub fn targets() -> JsValue {
    to_js(&crate::targets())
}

/// What is known of a step without replaying it.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StepFacts<'a> {
    /// The id of the pass.
    pass: &'a str,
    /// What `startAfter` and `stopAfter` call this step: the id, with `,1` the second time.
    label: &'a str,
    /// The name of the pass for people.
    title: &'a str,
    /// A paragraph on what the pass is for.
    explanation: &'a str,
    /// Whether it changed a function or a global.
    changed: bool,
    /// The functions that it changed, by the names that they have in the input.
    changed_functions: Vec<&'a str>,
}

#[wasm_bindgen]
pub struct Walk(crate::Trace);

#[wasm_bindgen]
impl Walk {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, options: JsValue) -> Result<Walk, JsValue> {
        crate::trace(text, &read_options(options)?).map(Walk).map_err(refusal)
    }

    #[wasm_bindgen(unchecked_return_type = "Output")]
    pub fn output(&self) -> JsValue {
        show(self.0.output())
    }

    #[wasm_bindgen(unchecked_return_type = "StepFacts[]")]
    pub fn steps(&self) -> JsValue {
        let facts = self.0.steps().map(|step| StepFacts {
            pass: step.pass(),
            label: step.label(),
            title: step.title(),
            explanation: step.explanation(),
            changed: step.changed(),
            changed_functions: step.changed_functions(),
        });
        to_js(&facts.collect::<Vec<_>>())
    }

    pub fn diff(&self, step: usize, function: &str) -> Option<String> {
        self.0.steps().nth(step)?.diff(function)
    }

    #[wasm_bindgen(unchecked_return_type = "Remark[] | undefined")]
    pub fn remarks(&self, step: usize, function: &str) -> JsValue {
        to_js(&self.0.steps().nth(step).and_then(|step| step.remarks(function)))
    }

    pub fn text(&self, step: usize) -> Option<String> {
        Some(self.0.steps().nth(step)?.text())
    }
}
