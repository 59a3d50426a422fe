//! Fills `corpus/` from the `.ll` files named on the command line: each file, and some of its steps in machine IR.

use std::error::Error;
use std::fs;
use std::path::Path;

use stairwell::{Options, targets, trace};

/// One step in this many is kept. The fuzzer would spend its time on near copies otherwise.
const STRIDE: usize = 7;

fn main() -> Result<(), Box<dyn Error>> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let (llvm_ir, machine_ir) = (corpus.join("llvm_ir"), corpus.join("machine_ir"));
    fs::create_dir_all(&llvm_ir)?;
    fs::create_dir_all(&machine_ir)?;
    for (number, path) in std::env::args().skip(1).enumerate() {
        let code: String =
            fs::read_to_string(path)?.split_inclusive('\n').filter(|line| !line.starts_with(';')).collect();
        fs::write(llvm_ir.join(format!("{number}.ll")), &code)?;
        for target in targets() {
            let Ok(walk) = trace(&code, &Options::new().target(target.name)) else { continue };
            for step in walk.steps().filter(|step| step.changed()).skip(number % STRIDE).step_by(STRIDE) {
                let text = step.text();
                if text.starts_with("machine_ir") {
                    fs::write(machine_ir.join(format!("{number}.{}.{}.mir", target.name, step.label())), text)?;
                }
            }
        }
    }
    Ok(())
}
