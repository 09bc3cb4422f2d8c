// Each way returns { render(frame), pixels() }. Its pixels are RGBA, with the rows in either order.
export * as three from "./three.js";
export * as babylon from "./babylon.js";
