({
  // bind returns the JavaScript half of a Device.
  bind(device, passesPerSubmission) {
    const queue = device.queue;
    const objects = [undefined]; // by handle
    const scopes = ["internal", "out-of-memory", "validation"];
    const pending = new Set(); // error scopes that have not answered
    const state = { objects, errors: [], lost: undefined };
    let easel; // the 2D context through which copyImage takes video
    device.lost.then(info => { state.lost = info.message || info.reason; });

    const object = handle => {
      const found = objects[handle];
      if (!found) throw new Error(`handle ${handle} names no object: it was released, or is from another device`);
      return found;
    };
    const optional = handle => handle ? object(handle) : undefined;

    // readTables is the counterpart of tables_js.go.
    function readTables(bytes) {
      const numbers = new Float64Array(bytes.buffer);
      let at = 0;
      const next = () => numbers[at++];
      const list = (read, length = next()) => {
        const items = [];
        while (items.length < length) items.push(read());
        return items;
      };
      const ops = () => {
        const load = next(), store = next(), loadOp = [undefined, "clear", "load"][load];
        return { loadOp, storeOp: loadOp && (store ? "store" : "discard"), readOnly: load === 3 };
      };
      const color = () => {
        const view = optional(next()), resolveTarget = optional(next()), slice = next(), { loadOp, storeOp } = ops();
        const clearValue = list(next, 4);
        if (slice < 0) return view ? { view, resolveTarget, loadOp, storeOp, clearValue } : null;
        // Chromium would discard every slice.
        return view ? { view, resolveTarget, depthSlice: slice, loadOp, storeOp: "store", clearValue } : null;
      };
      const depth = () => {
        const view = optional(next()), d = ops(), s = ops(), depthClearValue = next(), stencilClearValue = next();
        return view && {
          view, depthClearValue, depthLoadOp: d.loadOp, depthStoreOp: d.storeOp, depthReadOnly: d.readOnly,
          stencilClearValue, stencilLoadOp: s.loadOp, stencilStoreOp: s.storeOp, stencilReadOnly: s.readOnly,
        };
      };
      const timestamps = () => {
        const querySet = optional(next()), first = next();
        return querySet && { querySet, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
      };
      const region = () => ({
        texture: objects[next()], aspect: ["all", "depth-only", "stencil-only"][next()],
        mipLevel: next(), origin: list(next, 3), size: list(next, 3),
      });
      const side = () => ({
        buffer: objects[next()], offset: next(), bytesPerRow: next() || undefined, rowsPerImage: next() || undefined,
      });
      return {
        passes: list(() => ({
          label: String.fromCodePoint(...list(next)),
          colorAttachments: list(color), depthStencilAttachment: depth(), timestampWrites: timestamps(),
          occlusionQuerySet: optional(next()),
        })),
        copies: list(() => ({ from: side(), to: side(), size: next(), fromTexture: region(), toTexture: region() })),
      };
    }

    // endOfDraws returns where the arguments of indirect draws end. It keeps a wild count from hanging the page.
    function endOfDraws(buffer, offset, count, stride) {
      const end = offset + (count || 1) * stride;
      if (end > buffer.size) throw new Error(`the arguments of indirect draws end at byte ${end} of "${buffer.label}", which has ${buffer.size}`);
      return end;
    }

    // replay runs driver.Commands, of ten words each. The cases are driver.Ops.
    // It starts at the command first, and returns the first that it left for another submission.
    function replay(encoder, pass, bytes, first, count, { passes, copies }) {
      const u = new Uint32Array(bytes.buffer), f = new Float32Array(bytes.buffer);
      let ended = 0;
      for (let i = first * 10; i < count * 10; i += 10) {
        if (ended === passesPerSubmission) return i / 10;
        const head = u[i], slot = head >> 8 & 255, a = u[i + 1], handle = u[i + 8];
        switch (head & 255) {
          case 1: pass = encoder.beginRenderPass(passes[a]); break;
          case 2: pass = encoder.beginComputePass(passes[a]); break;
          case 3: { const c = copies[a]; encoder.copyBufferToBuffer(c.from.buffer, c.from.offset, c.to.buffer, c.to.offset, c.size); break; }
          case 4: { const c = copies[a]; encoder.copyTextureToTexture(c.fromTexture, c.toTexture, c.fromTexture.size); break; }
          case 5: { const c = copies[a]; encoder.copyBufferToTexture(c.from, c.toTexture, c.toTexture.size); break; }
          case 6: { const c = copies[a]; encoder.copyTextureToBuffer(c.fromTexture, c.to, c.fromTexture.size); break; }
          case 7: encoder.clearBuffer(object(handle), a, u[i + 2]); break;
          case 8: case 27: { const c = copies[a]; encoder.resolveQuerySet(c.from.buffer, c.from.offset, c.size, c.to.buffer, c.to.offset); break; }
          case 9: pass.end(); ended++; break;
          case 10: pass.setPipeline(object(handle)); break;
          case 11:
            if (head >>> 16) pass.setBindGroup(slot, object(handle), u, i + 1, head >>> 16);
            else pass.setBindGroup(slot, object(handle));
            break;
          case 12: pass.setVertexBuffer(slot, object(handle), a, u[i + 2]); break;
          case 13: pass.setIndexBuffer(object(handle), slot === 2 ? "uint16" : "uint32", a, u[i + 2]); break;
          case 14: pass.draw(a, u[i + 2], u[i + 3], u[i + 4]); break;
          case 15: pass.drawIndexed(a, u[i + 2], u[i + 3], u[i + 4] | 0, u[i + 5]); break;
          case 16: for (let at = a, b = object(handle), end = endOfDraws(b, a, u[i + 2], 16); at < end; at += 16) pass.drawIndirect(b, at); break;
          case 17: for (let at = a, b = object(handle), end = endOfDraws(b, a, u[i + 2], 20); at < end; at += 20) pass.drawIndexedIndirect(b, at); break;
          case 18: pass.setViewport(f[i + 1], f[i + 2], f[i + 3], f[i + 4], f[i + 5], f[i + 6]); break;
          case 19: pass.setScissorRect(a, u[i + 2], u[i + 3], u[i + 4]); break;
          case 20: pass.setBlendConstant([f[i + 1], f[i + 2], f[i + 3], f[i + 4]]); break;
          case 21: pass.setStencilReference(a); break;
          case 22: pass.executeBundles([object(handle)]); break;
          case 23: pass.dispatchWorkgroups(a, u[i + 2], u[i + 3]); break;
          case 24: pass.dispatchWorkgroupsIndirect(object(handle), a); break;
          case 25: pass.beginOcclusionQuery(a); break;
          case 26: pass.endOcclusionQuery(); break;
          default: throw new Error(`command ${i / 10} has the unknown operation ${head & 255}`);
        }
      }
      return count;
    }

    return Object.assign(state, {
      // Errors raised between watch and unwatch arrive in state.errors.
      watch() { for (const filter of scopes) device.pushErrorScope(filter); },
      unwatch() {
        const answer = Promise.all(scopes.map(() => device.popErrorScope().catch(() => null))).then(errors => {
          for (const error of errors) if (error) state.errors.push(error.message);
          pending.delete(answer);
        });
        pending.add(answer);
      },
      settle: () => Promise.all(pending),

      // read maps a buffer. It is done once the browser has also judged every call before it.
      read(buffer, size) {
        if (buffer.reading) throw new Error(`the buffer "${buffer.label}" is being read`);
        const read = buffer.reading = {
          size, done: false,
          bytes: () => new Uint8Array(buffer.getMappedRange(0, size)),
          end() { buffer.reading = undefined; buffer.unmap(); }, // which also calls off a pending mapAsync
        };
        read.answer = buffer.mapAsync(GPUMapMode.READ, 0, size).catch(error => { read.error = error; })
          .then(state.settle).then(() => { read.done = true; });
        return read;
      },

      write(handle, offset, bytes, size) { queue.writeBuffer(object(handle), offset, bytes, 0, size); },
      submit(commands, count, tableBytes) {
        const tables = readTables(tableBytes);
        let next = 0;
        do {
          const encoder = device.createCommandEncoder();
          next = replay(encoder, undefined, commands, next, count, tables);
          queue.submit([encoder.finish()]);
        } while (next < count);
      },
      bundle(descriptor, commands, count) {
        const encoder = device.createRenderBundleEncoder(descriptor);
        replay(undefined, encoder, commands, 0, count, {});
        return encoder.finish(descriptor);
      },
      copyImage(source, flipY, destination, size) {
        try {
          return queue.copyExternalImageToTexture({ source, flipY }, destination, size);
        } catch (error) {
          if (error.name !== "TypeError") throw error;
        }
        // Firefox takes no video and no ImageData, but it takes a canvas. That loses the colours of transparent pixels.
        const isData = source instanceof ImageData, [width, height] = size;
        if (isData && !flipY && !destination.premultipliedAlpha && destination.texture.format.startsWith("rgba8unorm")) {
          return queue.writeTexture(destination, source.data, { bytesPerRow: 4 * source.width }, size);
        }
        if (easel?.canvas.width !== width || easel.canvas.height !== height) easel = new OffscreenCanvas(width, height).getContext("2d");
        easel.globalCompositeOperation = "copy";
        if (isData) easel.putImageData(source, 0, 0);
        else easel.drawImage(source, 0, 0);
        queue.copyExternalImageToTexture({ source: easel.canvas, flipY }, destination, size);
      },
      // fence marks the work so far, and returns the previous mark if its work is unfinished.
      fence() {
        const previous = state.mark, done = () => { if (state.mark === mark) state.mark = undefined; };
        const mark = state.mark = queue.onSubmittedWorkDone().then(done, done);
        return previous;
      },
      // readOnlyBundles reports whether a bundle can run in a pass whose depth is read-only. Firefox drops the bundle's flag.
      async readOnlyBundles() {
        const format = "depth16unorm", texture = device.createTexture({ format, size: [1, 1], usage: GPUTextureUsage.RENDER_ATTACHMENT });
        device.pushErrorScope("validation");
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginRenderPass({ colorAttachments: [], depthStencilAttachment: { view: texture.createView(), depthReadOnly: true } });
        pass.executeBundles([device.createRenderBundleEncoder({ colorFormats: [], depthStencilFormat: format, depthReadOnly: true }).finish()]);
        pass.end();
        encoder.finish();
        texture.destroy();
        return !await device.popErrorScope();
      },
      async shader(label, code) {
        device.pushErrorScope("validation"); // the fault is told once, with its place
        const module = device.createShaderModule({ label, code });
        const [error, info] = await Promise.all([device.popErrorScope(), module.getCompilationInfo()]);
        const { message, lineNum = 0, linePos, offset } = info.messages.find(m => m.type === "error") ?? error ?? {};
        const column = lineNum && [...code.slice(offset - linePos + 1, offset)].length + 1;
        return { module, message, line: lineNum, column };
      },
    });
  },

  // linearScreen returns a texture of linear colours that stands in for a canvas,
  // and show, which copies it to that. A canvas takes its colours sRGB-encoded, also above 1.
  linearScreen(device, context, format, transparent) {
    const module = device.createShaderModule({ code: `
      @group(0) @binding(0) var screen: texture_2d<f32>;
      @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
      }
      @fragment fn encode(@builtin(position) at: vec4f) -> @location(0) vec4f {
        let texel = textureLoad(screen, vec2u(at.xy), 0);
        let alpha = select(1, saturate(texel.a), ${transparent});
        let c = abs(texel.rgb) / max(alpha, 1e-4);
        return vec4f(sign(texel.rgb) * alpha * select(1.055 * pow(c, vec3(1 / 2.4)) - 0.055, 12.92 * c, c <= vec3(0.0031308)), alpha);
      }` });
    const pipeline = device.createRenderPipeline({ layout: "auto", vertex: { module }, fragment: { module, targets: [{ format: format.replace("-srgb", "") }] } });
    let texture, group;
    return {
      getCurrentTexture() {
        const { width, height } = context.canvas;
        if (texture?.width !== width || texture.height !== height) {
          texture?.destroy();
          texture = device.createTexture({ label: "screen", format, size: [width, height], usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING });
          group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource: texture.createView() }] });
        }
        return texture;
      },
      show() {
        const encoder = device.createCommandEncoder(), view = context.getCurrentTexture().createView();
        const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        pass.draw(3);
        pass.end();
        device.queue.submit([encoder.finish()]);
      },
      destroy() { texture?.destroy(); },
    };
  },

  // measure returns an object whose width and height follow the size of a canvas on the display.
  measure(canvas) {
    if (!canvas.style) return canvas; // an OffscreenCanvas has no layout
    // The layout must not follow the drawing buffer, which follows the layout.
    const style = getComputedStyle(canvas);
    if (!/size|strict/.test(style.contain)) {
      if (/^auto|^$/.test(style.aspectRatio)) canvas.style.aspectRatio = `${canvas.width} / ${canvas.height}`;
      canvas.style.containIntrinsicSize = `${canvas.width}px ${canvas.height}px`;
      canvas.style.contain = "size";
    }
    const inside = (outer, before, after) => Math.max(0, outer - parseFloat(before) - parseFloat(after)) || 0;
    let exact, box = {
      width: inside(canvas.clientWidth, style.paddingLeft, style.paddingRight),
      height: inside(canvas.clientHeight, style.paddingTop, style.paddingBottom),
    };
    const observer = new ResizeObserver(([entry]) => { box = entry.contentRect; exact = entry.devicePixelContentBoxSize?.[0]; });
    try { observer.observe(canvas, { box: "device-pixel-content-box" }); } catch { observer.observe(canvas); }
    // The exact size knows how the edges were rounded, but not every browser has it, nor under emulation.
    const pixels = (css, whole) => Math.abs(whole - css * devicePixelRatio) <= 1 ? whole : Math.round(css * devicePixelRatio);
    return {
      get width() { return pixels(box.width, exact?.inlineSize); },
      get height() { return pixels(box.height, exact?.blockSize); },
    };
  },
})
