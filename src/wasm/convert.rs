//! Values and the clock, across the boundary.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

pub fn to_js(value: &impl Serialize) -> JsValue {
    const PLAIN_OBJECTS: serde_wasm_bindgen::Serializer =
        serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    value.serialize(&PLAIN_OBJECTS).expect("answers are plain data")
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

/// `performance.now()`, which windows, workers and Node all have.
pub fn now() -> f64 {
    thread_local! {
        static PERFORMANCE: web_sys::Performance =
            js_sys::Reflect::get(&js_sys::global(), &"performance".into()).unwrap_throw().unchecked_into();
    }
    PERFORMANCE.with(web_sys::Performance::now)
}
