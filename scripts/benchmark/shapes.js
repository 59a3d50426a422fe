// Modules that are large in one way each, for seeing whether time and memory grow in step with the input.

/**
 * @param {number} count
 * @param {(index: number) => string} line
 */
function repeat(count, line, separator = "\n") {
  return Array.from({ length: count }, (_, index) => line(index)).join(separator);
}

/** @param {string} body */
function kernel(body, name = "k") {
  return `define spir_kernel void @${name}(ptr addrspace(1) %p, i32 %v0) {\nb0:\n${body}\n  ret void\n}\n`;
}

/** @param {number} index */
const address = (index) => `  %a${index} = getelementptr inbounds i32, ptr addrspace(1) %p, i32 ${index}`;
/** @param {number} index */
const load = (index) => `${address(index)}\n  %x${index} = load volatile i32, ptr addrspace(1) %a${index}`;
/** @param {string} value */
const store = (value) => `  store volatile i32 ${value}, ptr addrspace(1) %p`;
/** @param {number} index */
const mix = (index) => `  %v${index + 1} = ${["add", "xor", "mul"][index % 3]} i32 %v${index}, %x${index}`;

/** @param {number} count */
function instructions(count) {
  return `${repeat(count, (i) => `${load(i)}\n${mix(i)}`)}\n${store(`%v${count}`)}`;
}

/** @param {number} i */
function triangle(i) {
  return `${load(i)}
  %c${i} = icmp slt i32 %x${i}, %v0
  br i1 %c${i}, label %t${i}, label %b${i + 1}
t${i}:
${store(String(i))}
  br label %b${i + 1}
b${i + 1}:`;
}

/**
 * Each turn of the loop passes every value on to the next phi.
 * @param {number} count
 */
function phis(count) {
  return `  br label %loop
loop:
${repeat(count, (i) => `  %f${i} = phi i32 [ ${i}, %b0 ], [ ${i === 0 ? "%x0" : `%f${i - 1}`}, %loop ]`)}
${load(0)}
  %again = icmp ne i32 %f${count - 1}, %v0
  br i1 %again, label %loop, label %end
end:`;
}

/** @param {number} count */
function cases(count) {
  return `  switch i32 %v0, label %end [\n${repeat(count, (i) => `    i32 ${i * 7}, label %c${i}`)}\n  ]
${repeat(count, (i) => `c${i}:\n${load(i)}\n  br label %end`)}
end:
  %r = phi i32 [ 0, %b0 ], ${repeat(count, (i) => `[ %x${i}, %c${i} ]`, ", ")}
${store("%r")}`;
}

/** @type {Record<string, (count: number) => string>} */
export const SHAPES = {
  functions: (count) => repeat(count, (i) => kernel(instructions(2), `k${i}`)),
  blocks: (count) => kernel(repeat(count, triangle)),
  instructions: (count) => kernel(instructions(count)),
  phis: (count) => kernel(phis(count)),
  "switch cases": (count) => kernel(cases(count)),
  "live values": (count) => kernel(`${repeat(count, load)}\n${repeat(count, (i) => store(`%x${count - 1 - i}`))}`),
};
