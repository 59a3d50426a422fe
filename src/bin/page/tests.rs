//! The boundary as JavaScript meets it, run by wasm-bindgen-test.

use js_sys::{Array, Reflect, Uint8Array};
use stairwell::wasm::library::{self, Walk};
use stairwell::wasm::session::{Session, opcode};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

const INPUT: &str = "define i32 @f(i32 %x) {\n  %unused = mul i32 %x, %x\n  %y = add i32 %x, 1\n  ret i32 %y\n}";

fn get(value: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(value.clone(), |value, key| Reflect::get(&value, &key.into()).unwrap())
}

fn object(json: &str) -> JsValue {
    js_sys::JSON::parse(json).unwrap()
}

#[wasm_bindgen_test]
fn only_spirv_has_a_binary() {
    let spirv = library::compile(INPUT, object(r#"{"target": "spirv64"}"#)).unwrap();
    let binary: Uint8Array = get(&spirv, "binary").dyn_into().unwrap();
    assert_eq!(binary.to_vec()[..4], 0x0723_0203_u32.to_le_bytes());
    assert!(get(&library::compile(INPUT, object(r#"{"target": "nvptx64"}"#)).unwrap(), "binary").is_undefined());
}

#[wasm_bindgen_test]
fn a_refusal_is_an_array_of_located_diagnostics() {
    let thrown =
        library::compile("; é\ndefine i32 @\"é\"() { ret i32 %nope }", object(r#"{"target": "amdil"}"#)).unwrap_err();
    assert!(Array::is_array(&thrown));
    assert_eq!(["0.line", "0.column", "0.length"].map(|path| get(&thrown, path).as_f64()), [2.0, 29.0, 5.0].map(Some));
}

#[wasm_bindgen_test]
fn a_misspelled_option_is_a_type_error() {
    let thrown: js_sys::TypeError =
        library::compile(INPUT, object(r#"{"optlevel": 1}"#)).unwrap_err().dyn_into().unwrap();
    assert!(String::from(thrown.message()).contains("optLevel"));
}

#[wasm_bindgen_test]
fn a_walk_replays_its_steps() {
    let walk = Walk::new(INPUT, object(r#"{"target": "hexagon"}"#)).unwrap();
    let steps = Array::from(&walk.steps()).length() as usize;
    let step = (0..steps).find(|&step| walk.diff(step, "f").unwrap().contains("-  %unused")).unwrap();
    assert_eq!(get(&walk.steps(), &format!("{step}.changedFunctions.0")), "f");
    assert_eq!(get(&walk.remarks(step, "f"), "0.applied"), true);
    assert!(walk.diff(step, "g").is_none());
}

#[wasm_bindgen_test]
fn a_session_answers_with_plain_objects() {
    let session = Session::open(INPUT.to_owned(), vec!["--mtriple=nvptx64".to_owned(), "-O0".to_owned()]);
    assert_eq!(get(&session.summary(), "steps.0.pass"), "input");
    assert!(get(&session.summary(), "steps.1.milliseconds").as_f64().is_some());
    let diff = session.diff(0, object(r#"{"step": 0}"#), object(r#"{"step": 0}"#)).unwrap();
    assert_eq!(get(&diff, "rows.0.kind"), "same");
    assert!(session.diff(0, JsValue::NULL, JsValue::NULL).is_err());
}

#[wasm_bindgen_test]
fn a_long_chain_of_blocks_fits_the_stack() {
    let blocks: String = (0..20_000).map(|block| format!("b{block}:\n  br label %b{}\n", block + 1)).collect();
    let text = format!("define void @f() {{\n{blocks}b20000:\n  ret void\n}}");
    assert!(library::compile(&text, object(r#"{"target": "nvptx64"}"#)).is_ok());
}

#[wasm_bindgen_test]
fn opcodes_are_explained() {
    assert!(opcode("hexagon", "A2_combinew").is_some() && opcode("hexagon", "fadd") == opcode("amdil", "G_FADD"));
}
