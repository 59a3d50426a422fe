//! Values and the clock, across the boundary.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

pub fn to_js(value: &impl Serialize) -> JsValue {
    const PLAIN_OBJECTS: serde_wasm_bindgen::Serializer =
        serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    value.serialize(&PLAIN_OBJECTS).expect("answers are plain data")
}

/// `what` names the argument in the `TypeError`.
pub fn from_js<T: DeserializeOwned>(value: JsValue, what: &str) -> Result<T, JsValue> {
    serde_wasm_bindgen::from_value(value).map_err(|error| {
        let message = String::from(JsValue::from(error).unchecked_into::<js_sys::Error>().message());
        js_sys::TypeError::new(&format!("in {what}: {message}")).into()
    })
}

/// `performance.now()`, which windows, workers and Node all have.
pub fn now() -> f64 {
    thread_local! {
        static PERFORMANCE: web_sys::Performance =
            js_sys::Reflect::get(&js_sys::global(), &"performance".into()).unwrap_throw().unchecked_into();
    }
    PERFORMANCE.with(web_sys::Performance::now)
}
