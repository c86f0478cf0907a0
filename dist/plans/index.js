"use strict";
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __esm = (fn, res, err) => function __init() {
  if (err) throw err[0];
  try {
    return fn && (res = (0, fn[__getOwnPropNames(fn)[0]])(fn = 0)), res;
  } catch (e) {
    throw err = [e], e;
  }
};
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key2 of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key2) && key2 !== except)
        __defProp(to, key2, { get: () => from[key2], enumerable: !(desc = __getOwnPropDesc(from, key2)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));

// src/base/problem.ts
function locate(where) {
  if (!("source" in where)) return where;
  const { source, start } = where;
  let starts = lineStarts.get(source);
  if (!starts) {
    lineStarts.set(source, starts = [0]);
    for (let next = 0; (next = source.text.indexOf("\n", next) + 1) > 0; ) starts.push(next);
  }
  let line = 1;
  for (let last = starts.length; line < last; ) {
    const middle = line + last >>> 1;
    if ((starts[middle] ?? 0) <= start) line = middle + 1;
    else last = middle;
  }
  return { file: source.path, line, column: start - (starts[line - 1] ?? 0) + 1 };
}
function formatLocation(where) {
  const { file, line } = locate(where);
  return line === void 0 ? file : `${file}:${line}`;
}
function wrapError(error2, changes) {
  const wrapper = Reflect.construct(Error, [error2.message, { cause: error2 }], error2.constructor);
  return Object.assign(wrapper, error2, changes);
}
function addErrorLocation(error2, where) {
  return error2 instanceof Problem && !error2.where ? wrapError(error2, { where }) : error2;
}
function at(where, work) {
  try {
    return work();
  } catch (error2) {
    throw addErrorLocation(error2, where);
  }
}
function listSome(items, most = 10) {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}
var lineStarts, Problem, OptionError, ConfigError, GitError, PlanError, OutputError, FatalProblem, isRecoverable, messageOf, isSystemError, abridge, LONGEST_QUOTE, quote;
var init_problem = __esm({
  "src/base/problem.ts"() {
    "use strict";
    lineStarts = /* @__PURE__ */ new WeakMap();
    Problem = class extends Error {
      name = "Problem";
      /** @internal */
      where;
      /** @internal */
      constructor(message, where, options) {
        super(message, options);
        this.where = where;
      }
      get location() {
        return this.where && locate(this.where);
      }
    };
    OptionError = class extends Problem {
    };
    ConfigError = class extends Problem {
    };
    GitError = class extends Problem {
    };
    PlanError = class extends Problem {
    };
    OutputError = class extends Problem {
    };
    FatalProblem = class extends Problem {
    };
    isRecoverable = (error2) => error2 instanceof Problem && !(error2 instanceof FatalProblem);
    messageOf = (error2) => error2 instanceof Error ? error2.message : String(error2);
    isSystemError = (error2) => typeof error2 === "object" && error2 !== null && "syscall" in error2;
    abridge = (text2, longest) => text2.length > longest ? `${text2.slice(0, longest)}\u2026` : text2;
    LONGEST_QUOTE = 300;
    quote = (text2) => JSON.stringify(abridge(text2, LONGEST_QUOTE));
  }
});

// src/base/text.ts
function decodeText(bytes) {
  const text2 = withUnixNewlines(decoder.decode(bytes));
  return text2.includes("\uFFFD") && !(0, import_node_buffer.isUtf8)(bytes) ? text2.replaceAll("\uFFFD", UNDECODABLE) : text2;
}
var import_node_buffer, decoder, UNDECODABLE, withUnixNewlines, linesOf, plural, withoutCommands, printable;
var init_text = __esm({
  "src/base/text.ts"() {
    "use strict";
    import_node_buffer = require("node:buffer");
    decoder = new TextDecoder();
    UNDECODABLE = "\uFFFD\uFFFF";
    withUnixNewlines = (text2) => text2.includes("\r") ? text2.replaceAll("\r\n", "\n") : text2;
    linesOf = (text2) => text2.split("\n").map((line) => line.trim()).filter(Boolean);
    plural = (count2, noun, nouns = `${noun}s`) => `${count2} ${count2 === 1 ? noun : nouns}`;
    withoutCommands = (text2) => text2.replaceAll("##[", "#\\u0023[");
    printable = (text2) => withoutCommands(text2).replace(
      /[\p{Control}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
      (sign) => sign === "\n" ? "\\n" : `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`
    );
  }
});

// src/base/memo.ts
function cached(map, key2, make) {
  let value = map.get(key2);
  if (value === void 0 && !map.has(key2)) map.set(key2, value = make(key2));
  return value;
}
function memoize(make) {
  const results = /* @__PURE__ */ new Map();
  return (key2) => cached(results, key2, make);
}
function once(make) {
  let result;
  return () => (result ??= { value: make() }).value;
}
var isRepeat;
var init_memo = __esm({
  "src/base/memo.ts"() {
    "use strict";
    isRepeat = (seen, item) => seen.size === seen.add(item).size;
  }
});

// src/base/limits.ts
var MIB, LIMITS, LimitProblem;
var init_limits = __esm({
  "src/base/limits.ts"() {
    "use strict";
    init_problem();
    MIB = 1024 * 1024;
    LIMITS = {
      configurationFile: { most: 16 * MIB, label: "16 MiB per configuration file" },
      jsonRead: { most: 256 * MIB, label: "256 MiB per JSON document read" },
      jsonMarks: { most: 25e6, label: "25 million brackets and commas per JSON document read" },
      jsonWritten: { most: 2048 * MIB, label: "2 GiB of JSON written" },
      stackReferences: { most: 64 * MIB, label: "64 MiB of references per stack" },
      rows: { most: 64 * MIB, label: "64 MiB of names, tags and fields in rows" },
      yamlTokens: { most: 5e5, label: "500,000 tokens per YAML instance" },
      bundleStacks: { most: 1e5, label: "100,000 stacks declared by bundles" },
      nesting: { most: 200, label: "200 levels of nesting" },
      valueSize: { most: 32 * MIB, label: "32 MiB per value" },
      exponent: { most: 1e4, label: "10,000 digits before or after the decimal point" },
      accents: { most: 1e3, label: "1,000 accents on one letter" },
      syntaxNodes: { most: 2e6, label: "2 million values, blocks and template lines per file" },
      regex: { most: 1e4, label: "10,000 characters per pattern" },
      globAlternatives: { most: 1e3, label: "1,000 alternatives in a glob" },
      globMatches: { most: 1e5, label: "100,000 matches of a glob" },
      fetches: { most: 500, label: "500 remote sources fetched" },
      fetchedFiles: { most: 256 * MIB, label: "256 MiB of HCL files per remote source" },
      moduleInstances: { most: 1e5, label: "100,000 module instances whose paths depend on arguments" },
      expressionSteps: { most: 5e6, label: "5 million evaluation steps per expression" },
      runSteps: { most: 1e8, label: "100 million evaluation steps per run" }
    };
    LimitProblem = class extends FatalProblem {
      constructor(subject, limit, where) {
        super(`${subject} exceeds the limit of ${limit.label}. Make it smaller, or split it.`, where);
      }
    };
  }
});

// src/base/paths.ts
function lineage(path) {
  const paths = [path];
  while (path !== ROOT) paths.push(path = parentPath(path));
  return paths;
}
function resolvePath(directory, written) {
  let path = written.startsWith("/") ? ROOT : directory;
  for (let start = 0; start < written.length; ) {
    NAMES.lastIndex = start;
    if (NAMES.test(written)) {
      path = childPath(path, written.slice(start, NAMES.lastIndex));
      start = NAMES.lastIndex + 1;
    } else if (written.startsWith("..", start)) {
      if (path === ROOT) return void 0;
      path = parentPath(path);
      start += "../".length;
    } else {
      start++;
    }
  }
  return path;
}
function relativePath(from, to) {
  let up = "";
  while (!isWithin(to, from)) {
    from = parentPath(from);
    up += "../";
  }
  const down = to.slice(from === ROOT ? 1 : from.length + 1);
  return down ? up + down : up.slice(0, -1) || ".";
}
function fromHostPath(hostRoot, hostPath) {
  const isBelow = isWithin(hostPath, hostRoot) && !/\.\.|\\/.test(hostPath);
  if (isBelow) return resolvePath(ROOT, hostPath.slice(hostRoot.length));
  let way = relativeHostPath(hostRoot, hostPath);
  if (way.startsWith("..")) way = relativeHostPath(hostRoot.normalize(), hostPath.normalize());
  return import_node_path.sep !== import_node_path.posix.sep && /^([a-z]:|\/)/i.test(way) ? void 0 : resolvePath(ROOT, way);
}
var import_node_path, ROOT, childPath, inRepository, parentPath, baseName, isWithin, NAMES, withSlashes, relativeHostPath;
var init_paths = __esm({
  "src/base/paths.ts"() {
    "use strict";
    import_node_path = require("node:path");
    ROOT = "/";
    childPath = (directory, name) => directory === ROOT ? `/${name}` : `${directory}/${name}`;
    inRepository = (path, prefix) => prefix === ROOT ? path : path === ROOT ? prefix : prefix + path;
    parentPath = (path) => path.slice(0, path.lastIndexOf("/")) || ROOT;
    baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
    isWithin = (path, directory) => directory === ROOT || path.startsWith(directory) && (path.length === directory.length || path[directory.length] === "/");
    NAMES = /(?!\.\.?(?:\/|$))[^/]+(?:\/(?!\.\.?(?:\/|$))[^/]+){0,100}/y;
    withSlashes = (hostPath) => hostPath.replaceAll(import_node_path.sep, "/");
    relativeHostPath = (from, to) => withSlashes((0, import_node_path.relative)(from, to)) || ".";
  }
});

// src/base/file-tree.ts
var import_node_path2, OutsideProblem, MOST_LINKS, NO_ENTRIES, THE_ROOT, fold, FileTree;
var init_file_tree = __esm({
  "src/base/file-tree.ts"() {
    "use strict";
    import_node_path2 = require("node:path");
    init_limits();
    init_memo();
    init_paths();
    init_problem();
    init_text();
    OutsideProblem = class extends Problem {
    };
    MOST_LINKS = 40;
    NO_ENTRIES = /* @__PURE__ */ new Map();
    THE_ROOT = { path: ROOT, kind: "directory", links: [] };
    fold = (name) => name.normalize().toLowerCase();
    FileTree = class _FileTree {
      constructor(storage, hostRoot) {
        this.storage = storage;
        this.hostRoot = withSlashes(hostRoot);
      }
      storage;
      /** The host's absolute path of the root, with `/`. */
      hostRoot;
      listings = /* @__PURE__ */ new Map();
      resolutions = /* @__PURE__ */ new Map([[ROOT, THE_ROOT]]);
      spellings = /* @__PURE__ */ new Map();
      hostPath(path) {
        return path === ROOT ? this.hostRoot : this.hostRoot.replace(/\/$/, "") + path;
      }
      /** The tree of one directory, whose paths and symlinks cannot leave that directory. */
      subtree(directory) {
        if (directory === ROOT) return this;
        const { storage } = this;
        const below2 = {
          list: (path) => this.list(path === ROOT ? directory : directory + path),
          read: (path, most) => storage.read(directory + path, most),
          readLink: (path) => storage.readLink(directory + path),
          answersTo: (path) => storage.answersTo?.(directory + path) ?? false
        };
        return new _FileTree(below2, this.hostPath(directory));
      }
      /** What a path means to a program that runs in `directory`: an absolute one is the host's. */
      fromHost(directory, written) {
        return (0, import_node_path2.isAbsolute)(written) ? fromHostPath(this.hostRoot, written) : resolvePath(directory, written);
      }
      /** Empty unless `path` leads to a directory. */
      list(path) {
        const known = this.listings.get(path);
        if (known) return known;
        const found = this.resolve(path);
        return found.kind === "directory" ? this.entriesOf(found.path) : NO_ENTRIES;
      }
      /** @throws OutsideProblem */
      resolve(path) {
        return this.resolutions.get(path) ?? this.follow(path);
      }
      readBytes(path) {
        return Uint8Array.from(this.read(path));
      }
      readText(path) {
        return decodeText(this.read(path));
      }
      read(path) {
        const { path: stored, kind } = this.resolve(path);
        if (kind !== "file") {
          const fault = kind === "missing" ? "does not exist" : "is not a regular file";
          throw new ConfigError(`${quote(path)} ${fault}. Correct the path, or add the file.`);
        }
        const limit = LIMITS.configurationFile;
        const bytes = this.storage.read(stored, limit.most + 1);
        if (bytes.length > limit.most) throw new LimitProblem(quote(path), limit, { file: path });
        return bytes;
      }
      entriesOf(directory) {
        let listing = this.listings.get(directory);
        if (!listing) this.listings.set(directory, listing = this.storage.list(directory));
        return listing;
      }
      follow(path) {
        let end = path.length;
        let found;
        while (!found) {
          end = path.lastIndexOf("/", end - 1);
          found = end <= 0 ? THE_ROOT : this.resolutions.get(path.slice(0, end));
        }
        while (end < path.length) {
          if (found.kind !== "directory") return { ...found, path: found.path + path.slice(end), kind: "missing" };
          const start = end + 1;
          end = path.indexOf("/", start);
          if (end < 0) end = path.length;
          found = this.step(found, path.slice(start, end), 0);
          this.resolutions.set(path.slice(0, end), found);
        }
        return found;
      }
      step(directory, written, depth) {
        if (written.length === 4 && written.toLowerCase() === ".git") {
          throw new OutsideProblem(
            `${quote(childPath(directory.path, written))} is git's own, and is never read.`
          );
        }
        const entries = this.entriesOf(directory.path);
        const name = entries.has(written) ? written : this.storedName(directory.path, written);
        const path = childPath(directory.path, name);
        const kind = entries.get(name) ?? "missing";
        if (kind !== "symlink") return { path, kind, links: directory.links };
        const target = this.followLink(path, depth + 1);
        return { ...target, links: [.../* @__PURE__ */ new Set([...directory.links, path, ...target.links])] };
      }
      followLink(link, depth) {
        if (depth > MOST_LINKS) return { path: link, kind: "missing", links: [] };
        return cached(this.resolutions, `${link}\0`, () => {
          const written = withSlashes(this.storage.readLink(link));
          const absolute = (0, import_node_path2.isAbsolute)(written);
          const way = absolute ? fromHostPath(this.hostRoot, written) : written;
          let found = absolute ? THE_ROOT : { ...THE_ROOT, path: parentPath(link) };
          for (const segment of (way ?? "..").split("/")) {
            if (segment === "" || segment === ".") continue;
            if (segment === ".." && found.path === ROOT) {
              const remedy = "Link to a file of the project, or copy it in.";
              throw new OutsideProblem(`The symlink ${quote(link)} leads outside the project. ${remedy}`);
            }
            if (segment === "..") found = { ...found, path: parentPath(found.path) };
            else if (found.kind === "directory") found = this.step(found, segment, depth);
            else found = { ...found, path: childPath(found.path, segment), kind: "missing" };
          }
          return found;
        });
      }
      /** The entry that `written` names in another Unicode normalisation or, if the disk ignores it, case. */
      storedName(directory, written) {
        const byFold = cached(
          this.spellings,
          directory,
          () => Map.groupBy(this.entriesOf(directory).keys(), fold)
        );
        const alike2 = byFold.get(fold(written));
        if (!alike2) return written;
        const same = alike2.find((name) => name.normalize() === written.normalize());
        return same ?? (this.storage.answersTo?.(childPath(directory, written)) ? alike2[0] : written) ?? written;
      }
    };
  }
});

// src/base/order.ts
function bytewise(a, b) {
  const shared = Math.min(a.length, b.length);
  for (let index2 = 0; index2 < shared; index2++) {
    const left = a.charCodeAt(index2);
    const right = b.charCodeAt(index2);
    if (left !== right) return rank(left) - rank(right);
  }
  return a.length - b.length;
}
function sorted(texts2) {
  const list = [...texts2];
  if (list.length < 2) return list;
  return list.some((text2) => BEYOND_SURROGATES.test(text2)) ? list.sort(bytewise) : list.sort();
}
var FIRST_SURROGATE, BEYOND_SURROGATES, rank, sortedSet, sortedBy;
var init_order = __esm({
  "src/base/order.ts"() {
    "use strict";
    FIRST_SURROGATE = 55296;
    BEYOND_SURROGATES = /[\ud800-\uffff]/;
    rank = (unit) => unit < FIRST_SURROGATE ? unit : unit < 57344 ? unit + 8192 : unit - 2048;
    sortedSet = (texts2) => sorted(new Set(texts2));
    sortedBy = (items, key2) => [...items].sort((a, b) => bytewise(key2(a), key2(b)));
  }
});

// src/hcl/error.ts
function inText(work) {
  try {
    return work();
  } catch (error2) {
    throw error2 instanceof Problem ? wrapError(error2, { where: void 0 }) : error2;
  }
}
var HclError;
var init_error = __esm({
  "src/hcl/error.ts"() {
    "use strict";
    init_problem();
    HclError = class extends Problem {
    };
  }
});

// src/base/libraries.cts
var childProcess, crypto, zlib, decimalJs, ipaddr, losslessJson, minimatch, re2, toml, yaml;
var init_libraries = __esm({
  "src/base/libraries.cts"() {
    "use strict";
    childProcess = () => require("node:child_process");
    crypto = () => require("node:crypto");
    zlib = () => require("node:zlib");
    decimalJs = () => require("../vendor/decimal.js/index.js");
    ipaddr = () => require("../vendor/ipaddr.js/index.js");
    losslessJson = () => require("../vendor/lossless-json/index.js");
    minimatch = () => require("../vendor/minimatch/index.js");
    re2 = () => require("../vendor/re2js/index.js");
    toml = () => require("../vendor/smol-toml/index.js");
    yaml = () => require("../vendor/yaml/index.js");
  }
});

// src/hcl/binary-float.ts
function rounded([numerator, denominator]) {
  const scaled = (shift2) => shift2 < 0 ? [magnitude(numerator), denominator << BigInt(-shift2)] : [magnitude(numerator) << BigInt(shift2), denominator];
  let shift = BITS - bitLength(numerator) + bitLength(denominator);
  let [top, bottom] = scaled(shift);
  if (top >= bottom << BigInt(BITS)) [top, bottom] = scaled(--shift);
  let mantissa = top / bottom;
  if (2n * (top % bottom) + (mantissa & 1n) > bottom) mantissa++;
  if (numerator < 0n) mantissa = -mantissa;
  return shift < 0 ? [mantissa << BigInt(-shift), 1n] : [mantissa, 1n << BigInt(shift)];
}
function toFloat(decimal) {
  const [whole = "", fraction = ""] = decimal.toFixed().split(".");
  return rounded([BigInt(whole + fraction), 10n ** BigInt(fraction.length)]);
}
function shortest([numerator, denominator], Exact2) {
  const exact = new Exact2(String(numerator)).dividedBy(String(denominator));
  for (let digits = SAFE_DIGITS; digits < ENOUGH_DIGITS; digits++) {
    const candidate = exact.toSignificantDigits(digits);
    const [top, bottom] = toFloat(candidate);
    if (top * denominator === numerator * bottom) return candidate;
  }
  return exact.toSignificantDigits(ENOUGH_DIGITS);
}
var BITS, SAFE_DIGITS, ENOUGH_DIGITS, magnitude, bitLength;
var init_binary_float = __esm({
  "src/hcl/binary-float.ts"() {
    "use strict";
    BITS = 512;
    SAFE_DIGITS = 153;
    ENOUGH_DIGITS = 156;
    magnitude = (integer2) => integer2 < 0n ? -integer2 : integer2;
    bitLength = (integer2) => magnitude(integer2).toString(2).length;
  }
});

// src/hcl/numbers.ts
function fromDecimal(decimal) {
  if (decimal.isNaN()) throw new HclError("The result is not a number.");
  if (Math.abs(decimal.e) > LIMITS.exponent.most) throw new LimitProblem("A number", LIMITS.exponent);
  const native = decimal.isInteger() ? decimal.toNumber() : NaN;
  return Number.isSafeInteger(native) ? native + 0 : { kind: "fraction", decimal };
}
function parseNumber(text2) {
  if (SHORT_INTEGER.test(text2)) return Number(text2) + 0;
  if (!NUMERAL.test(text2.slice(0, LONGEST_NUMERAL))) return void 0;
  if (text2.length > LONGEST_NUMERAL || /e[+-]?0*[1-9]\d{9}/i.test(text2))
    throw new LimitProblem("A number", LIMITS.exponent);
  return fromDecimal(toDecimal(text2).toSignificantDigits(ENOUGH_DIGITS));
}
function formatNumber(number2) {
  if (typeof number2 === "number") return String(number2);
  if (number2.decimal.isFinite()) return number2.decimal.toFixed();
  return number2.decimal.isNegative() ? "-Inf" : "+Inf";
}
function toBigInt(number2) {
  if (typeof number2 === "number" || number2.decimal.isInteger()) return BigInt(formatNumber(number2));
  throw new HclError(`Expected a whole number, but found ${formatNumber(number2)}.`);
}
function inBinary(operator, [a, b], [c, d]) {
  if (operator === "*") return rounded([a * c, b * d]);
  if (operator === "/") return rounded(c < 0n ? [-a * d, b * -c] : [a * d, b * c]);
  if (operator !== "%") return rounded([a * d + (operator === "+" ? c : -c) * b, b * d]);
  const [top, bottom] = inBinary("/", [a, b], [c, d]);
  return inBinary("-", [a, b], inBinary("*", [c, d], [top / bottom, 1n]));
}
function calculate(operator, a, b, budget) {
  if (operator === "%" && b === 0) return a;
  const native = typeof a === "number" && typeof b === "number" ? NATIVE[operator](a, b) : NaN;
  if (Number.isSafeInteger(native)) return native + 0;
  const [left, right] = [toDecimal(a), toDecimal(b)];
  if (isInfinite(a) || isInfinite(b) || b === 0) return fromDecimal(left[METHODS[operator]](right));
  budget.spend(STEPS_PER_FRACTION + STEPS_PER_DIGIT * (Math.abs(left.e) + Math.abs(right.e)));
  return fromDecimal(shortest(inBinary(operator, toFloat(left), toFloat(right)), Exact()));
}
var SHORT_INTEGER, NUMERAL, LONGEST_NUMERAL, STEPS_PER_FRACTION, STEPS_PER_DIGIT, Exact, toDecimal, infinity, isInfinite, compareNumbers, NATIVE, METHODS, negate;
var init_numbers = __esm({
  "src/hcl/numbers.ts"() {
    "use strict";
    init_libraries();
    init_limits();
    init_memo();
    init_binary_float();
    init_error();
    SHORT_INTEGER = /^-?\d{1,15}$/;
    NUMERAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/;
    LONGEST_NUMERAL = 2 * LIMITS.exponent.most;
    STEPS_PER_FRACTION = 300;
    STEPS_PER_DIGIT = 3;
    Exact = once(() => decimalJs().Decimal.clone({ precision: 2 * ENOUGH_DIGITS, rounding: 6 }));
    toDecimal = (number2) => typeof number2 === "object" ? number2.decimal : new (Exact())(number2);
    infinity = (negative) => fromDecimal(toDecimal(negative ? -Infinity : Infinity));
    isInfinite = (number2) => typeof number2 === "object" && !number2.decimal.isFinite();
    compareNumbers = (a, b) => typeof a === "number" && typeof b === "number" ? Math.sign(a - b) : toDecimal(a).comparedTo(toDecimal(b));
    NATIVE = {
      "+": (a, b) => a + b,
      "-": (a, b) => a - b,
      "*": (a, b) => a * b,
      "/": (a, b) => a % b === 0 ? a / b : NaN,
      "%": (a, b) => a % b
    };
    METHODS = { "+": "plus", "-": "minus", "*": "times", "/": "dividedBy", "%": "modulo" };
    negate = (number2) => typeof number2 === "number" ? 0 - number2 : fromDecimal(number2.decimal.negated());
  }
});

// src/hcl/values.ts
function sizeOf(value) {
  if (typeof value === "string") return WORD + value.length;
  if (typeof value !== "object" || value === null) return WORD;
  return value.kind === "fraction" ? 32 * WORD + Math.abs(value.decimal.e || 0) : value.size;
}
function checkSize(size) {
  if (size > LIMITS.valueSize.most) throw new LimitProblem("A value", LIMITS.valueSize);
}
function sizeOfType(type) {
  if (typeof type === "string") return 0;
  return cached(
    typeSizes,
    type,
    () => membersOf(type).reduce((sum2, member2) => sum2 + WORD + sizeOfType(member2), 0)
  );
}
function measure(values, size) {
  let depth = 0;
  for (const value of values) {
    size += sizeOf(value);
    if (typeof value === "object" && value !== null && value.kind !== "fraction")
      depth = Math.max(depth, value.depth);
  }
  checkSize(size);
  if (depth >= LIMITS.nesting.most) throw new LimitProblem("A value", LIMITS.nesting);
  return { size, depth: depth + 1 };
}
function sequence(kind, items, element) {
  const { size, depth } = measure(items, WORD + sizeOfType(element));
  return { kind, items, element, size, depth };
}
function mapping(kind, entries, element) {
  let keys = WORD + sizeOfType(element);
  for (const key2 of entries.keys()) keys += key2.length;
  const { size, depth } = measure(entries.values(), keys);
  return { kind, entries, element, size, depth };
}
function lazyRecord(name, attributes2) {
  const known = /* @__PURE__ */ new Map();
  return {
    kind: "lazy",
    name,
    keys: () => Object.keys(attributes2),
    get(key2) {
      if (!known.has(key2) && Object.hasOwn(attributes2, key2)) known.set(key2, attributes2[key2]?.());
      return known.get(key2);
    }
  };
}
function settle(operand, depth = 0) {
  if (typeof operand !== "object" || operand?.kind !== "lazy") return operand;
  let value = settled.get(operand);
  if (value) return value;
  if (depth >= LIMITS.nesting.most) throw new LimitProblem(operand.name, LIMITS.nesting);
  const entries = /* @__PURE__ */ new Map();
  for (const key2 of operand.keys()) {
    const attribute = operand.get(key2);
    if (attribute !== void 0) entries.set(key2, settle(attribute, depth + 1));
  }
  settled.set(operand, value = object(entries));
  return value;
}
function sameType(a, b) {
  if (a === b || typeof a === "string" || typeof b !== "object") return a === b;
  if (a.kind === "tuple") {
    return b.kind === a.kind && a.elements.length === b.elements.length && a.elements.every((type, index2) => sameType(type, b.elements[index2]));
  }
  if (a.kind === "object") {
    return b.kind === a.kind && a.attributes.size === b.attributes.size && [...a.attributes].every(([key2, type]) => sameType(type, b.attributes.get(key2)));
  }
  return b.kind === a.kind && sameType(a.element, b.element);
}
function equal(a, b) {
  if (a === b) return true;
  if (isNumber(a) && isNumber(b)) return compareNumbers(a, b) === 0;
  if (kindOf(a) !== kindOf(b)) return false;
  if (isSequence(a) && isSequence(b)) {
    return sameType(a.element, b.element) && a.items.length === b.items.length && a.items.every((item, index2) => equal(item, b.items[index2] ?? null));
  }
  if (!isMapping(a) || !isMapping(b) || a.entries.size !== b.entries.size) return false;
  return sameType(a.element, b.element) && [...a.entries].every(([key2, value]) => b.entries.has(key2) && equal(value, b.entries.get(key2) ?? null));
}
function describe(value) {
  if (isNumber(value)) return "a number";
  const kind = kindOf(value);
  return kind === "null" ? kind : kind === "object" || kind === "lazy" ? "an object" : `a ${kind}`;
}
var WORD, kindOf, isNumber, isSequence, isMapping, isLazy, membersOf, typeSizes, tuple, stringList, object, record, sortedEntries, settled;
var init_values = __esm({
  "src/hcl/values.ts"() {
    "use strict";
    init_limits();
    init_memo();
    init_order();
    init_numbers();
    WORD = 8;
    kindOf = (value) => value === null ? "null" : typeof value === "object" ? value.kind : typeof value;
    isNumber = (value) => typeof value === "number" || kindOf(value) === "fraction";
    isSequence = (value) => typeof value === "object" && value !== null && "items" in value;
    isMapping = (value) => typeof value === "object" && value !== null && "entries" in value;
    isLazy = (value) => kindOf(value) === "lazy";
    membersOf = (type) => type.kind === "tuple" ? type.elements : type.kind === "object" ? [...type.attributes.values()] : [type.element];
    typeSizes = /* @__PURE__ */ new WeakMap();
    tuple = (items) => sequence("tuple", items, "dynamic");
    stringList = (items) => sequence("list", items, "string");
    object = (entries) => mapping("object", entries, "dynamic");
    record = (attributes2) => object(
      new Map(Object.entries(attributes2).filter((entry) => entry[1] !== void 0))
    );
    sortedEntries = ({ entries }) => sorted(entries.keys()).map((key2) => [key2, entries.get(key2) ?? null]);
    settled = /* @__PURE__ */ new WeakMap();
  }
});

// src/hcl/convert.ts
function mismatch(wanted, value) {
  throw new HclError(
    `Expected ${wanted}, but found ${typeof value === "string" ? quote(value) : describe(value)}.`
  );
}
function asString(value) {
  if (typeof value === "string") return value;
  if (typeof value === "boolean") return String(value);
  return isNumber(value) ? formatNumber(value) : mismatch("a string", value);
}
function asNumber(value) {
  if (isNumber(value)) return value;
  if (typeof value === "string" && /^[+-]?[iI]nf$/.test(value)) return infinity(value.startsWith("-"));
  return (typeof value === "string" ? parseNumber(value) : void 0) ?? mismatch("a number", value);
}
function asInteger(value) {
  const number2 = asNumber(value);
  return typeof number2 === "number" ? number2 : mismatch("a whole number", formatNumber(number2));
}
function asBoolean(value) {
  if (value === true || value === "true" || value === "1") return true;
  if (value === false || value === "false" || value === "0") return false;
  return mismatch("true or false", value);
}
function typeOf(value) {
  if (value === null) return "dynamic";
  if (typeof value !== "object")
    return typeof value === "string" ? "string" : isNumber(value) ? "number" : "bool";
  switch (value.kind) {
    case "fraction":
      return "number";
    case "tuple":
      return { kind: "tuple", elements: value.items.map(typeOf) };
    case "object":
      return {
        kind: "object",
        attributes: new Map([...value.entries].map(([key2, item]) => [key2, typeOf(item)]))
      };
    default:
      return { kind: value.kind, element: value.element };
  }
}
function haveOneShape([first, ...others]) {
  return others.every((type) => {
    if (type.kind === "tuple")
      return first?.kind === "tuple" && first.elements.length === type.elements.length;
    if (type.kind !== "object" || first?.kind !== "object") return false;
    const { attributes: attributes2 } = first;
    return attributes2.size === type.attributes.size && [...type.attributes.keys()].every((key2) => attributes2.has(key2));
  });
}
function unifyMembers(types3) {
  const [first] = types3;
  const keys = first?.kind === "object" ? [...first.attributes.keys()] : void 0;
  const rows = types3.map(
    (type) => keys && type.kind === "object" ? keys.map((key2) => type.attributes.get(key2)) : membersOf(type)
  );
  const members = (rows[0] ?? []).map((_, index2) => unify(rows.map((row) => row[index2] ?? "dynamic")));
  if (!members.every((type) => type !== void 0)) return void 0;
  if (!keys) return { kind: "tuple", elements: members };
  return { kind: "object", attributes: new Map(keys.map((key2, index2) => [key2, members[index2] ?? "dynamic"])) };
}
function unify(all) {
  const types3 = [...new Set(all)].filter((type) => type !== "dynamic");
  if (types3.length <= 1) return types3[0] ?? "dynamic";
  if (types3.every((type) => typeof type === "string")) return types3.includes("string") ? "string" : void 0;
  if (!types3.every((type) => typeof type === "object")) return void 0;
  if (haveOneShape(types3)) return unifyMembers(types3);
  const kinds = new Set(types3.map(({ kind: kind2 }) => kind2));
  const keyed = kinds.has("object") || kinds.has("map");
  if (keyed && (kinds.has("tuple") || kinds.has("list") || kinds.has("set"))) return void 0;
  const kind = keyed ? "map" : kinds.has("set") && !kinds.has("list") ? "set" : "list";
  const element = unify(types3.flatMap(membersOf));
  const winner = kinds.has("set") && kinds.size > 1 && types3.find((type) => type.kind === kind);
  return element && (winner || { kind, element });
}
function fingerprint(value) {
  if (isSequence(value))
    return `${value.kind}[${value.items.map((item) => `${fingerprint(item)};`).join("")}]`;
  if (isMapping(value)) {
    const entries = sortedEntries(value).map(([key2, item]) => `${fingerprint(key2)}:${fingerprint(item)};`);
    return `${value.kind}{${entries.join("")}}`;
  }
  return isNumber(value) ? formatNumber(value) : JSON.stringify(value);
}
function setOrder(items) {
  const compare = ([leftPrint, left], [rightPrint, right]) => {
    if (left === null || right === null) return left === null ? 1 : -1;
    if (isNumber(left) && isNumber(right)) return compareNumbers(left, right);
    if (typeof left === "string" && typeof right === "string") return bytewise(left, right);
    return bytewise(leftPrint, rightPrint);
  };
  return [...new Map(items.map((item) => [fingerprint(item), item]))].sort(compare).map(([, item]) => item);
}
function toElements(values, element) {
  const converted = values.map((value) => convert(value, element));
  if (typeof element === "string" && element !== "dynamic") return [converted, element];
  const shared = unify([element, ...converted.map(typeOf)]);
  if (!shared) throw new HclError("The elements of a list, set or map must all have one type.");
  return [converted.map((value) => convert(value, shared)), shared];
}
function listOf(items, element = "dynamic") {
  return sequence("list", ...toElements(items, element));
}
function setOf(items, element = "dynamic") {
  const [converted, shared] = toElements(items, element);
  return sequence("set", setOrder(converted), shared);
}
function mapOf(entries, element = "dynamic") {
  const [values, shared] = toElements([...entries.values()], element);
  return mapping(
    "map",
    new Map([...entries.keys()].map((key2, index2) => [key2, values[index2] ?? null])),
    shared
  );
}
function toStructure(value, type) {
  if ("element" in type && kindOf(value) === type.kind && sameType(type, typeOf(value))) return value;
  switch (type.kind) {
    case "list":
    case "set": {
      const { items, element } = asSequence(value);
      return (type.kind === "list" ? listOf : setOf)(
        items,
        type.element === "dynamic" ? element : type.element
      );
    }
    case "map": {
      const { entries, element } = asMapping(value);
      return mapOf(entries, type.element === "dynamic" ? element : type.element);
    }
    case "tuple": {
      const { items } = asSequence(value);
      if (items.length !== type.elements.length) mismatch(`a tuple of ${type.elements.length}`, value);
      return tuple(type.elements.map((element, index2) => convert(items[index2] ?? null, element)));
    }
    case "object": {
      const { entries } = asMapping(value);
      const attributes2 = [...type.attributes].map(([key2, element]) => {
        if (!entries.has(key2)) mismatch(`an object with the attribute ${quote(key2)}`, value);
        return [key2, convert(entries.get(key2) ?? null, element)];
      });
      return object(new Map(attributes2));
    }
  }
}
function convert(value, type) {
  if (value === null || type === "dynamic") return value;
  if (type === "string") return asString(value);
  if (type === "number") return asNumber(value);
  return type === "bool" ? asBoolean(value) : toStructure(value, type);
}
var asSequence, asMapping;
var init_convert = __esm({
  "src/hcl/convert.ts"() {
    "use strict";
    init_order();
    init_problem();
    init_error();
    init_numbers();
    init_values();
    asSequence = (value) => isSequence(value) ? value : mismatch("a list", value);
    asMapping = (value) => isMapping(value) ? value : mismatch("an object", value);
  }
});

// src/hcl/access.ts
function member(target, name) {
  if (!isLazy(target) && !isMapping(target)) {
    throw new HclError(`Cannot read the attribute ${quote(name)} of ${describe(target)}.`);
  }
  const found = isLazy(target) ? target.get(name) : target.entries.get(name);
  if (found !== void 0) return found;
  throw new HclError(
    isLazy(target) ? `${target.name}.${name} is not defined.` : `This ${target.kind} has no key ${quote(name)}.`
  );
}
function index(target, key2) {
  if (isLazy(target) || isMapping(target)) return member(target, asString(key2));
  if (!isSequence(target) || target.kind === "set") throw new HclError(`Cannot index ${describe(target)}.`);
  const position = asInteger(key2);
  const item = target.items[position];
  if (item !== void 0) return item;
  throw new HclError(`There is no index ${position} in a ${target.kind} of ${target.items.length}.`);
}
function elementsOf(collection) {
  if (isMapping(collection)) return sortedEntries(collection);
  if (!isSequence(collection)) throw new HclError(`Cannot iterate over ${describe(collection)}.`);
  return collection.items.map((item, position) => [collection.kind === "set" ? item : position, item]);
}
var init_access = __esm({
  "src/hcl/access.ts"() {
    "use strict";
    init_problem();
    init_convert();
    init_error();
    init_values();
  }
});

// src/hcl/arguments.ts
var Arguments;
var init_arguments = __esm({
  "src/hcl/arguments.ts"() {
    "use strict";
    init_convert();
    init_error();
    init_values();
    Arguments = class {
      constructor(scope, length2, operand) {
        this.scope = scope;
        this.length = length2;
        this.operand = operand;
      }
      scope;
      length;
      operand;
      nullable(index2) {
        return settle(this.operand(index2));
      }
      value(index2) {
        const value = this.nullable(index2);
        if (value === null) throw new HclError(`Argument ${index2 + 1} must not be null.`);
        return value;
      }
      string(index2) {
        return asString(this.value(index2));
      }
      number(index2) {
        return asNumber(this.value(index2));
      }
      integer(index2) {
        return asInteger(this.value(index2));
      }
      sequence(index2) {
        return asSequence(this.value(index2));
      }
      /** A list or a tuple: a set has no positions. */
      ordered(index2) {
        const list = this.sequence(index2);
        if (list.kind === "set") throw new HclError("Expected a list, but found a set. Convert it with tolist.");
        return list;
      }
      /** Converted to a list, whose elements have one type. */
      list(index2) {
        const given = this.sequence(index2);
        return given.kind === "list" ? given : listOf(given.items, given.element);
      }
      strings(index2) {
        return this.sequence(index2).items.map(asString);
      }
      mapping(index2) {
        return asMapping(this.value(index2));
      }
      /** Every argument from `first` on, each through `read`. */
      rest(first, read2) {
        return Array.from({ length: this.length - first }, (_, offset) => read2(first + offset));
      }
    };
  }
});

// src/hcl/unicode.ts
function normalized(text2) {
  if (!MAY_CHANGE.test(text2)) return text2;
  if (tooManyMarks().test(text2)) throw new LimitProblem("A string", LIMITS.accents);
  return text2.normalize();
}
var unicodePattern, MAY_CHANGE, tooManyMarks;
var init_unicode = __esm({
  "src/hcl/unicode.ts"() {
    "use strict";
    init_limits();
    init_memo();
    unicodePattern = (source, flags = "") => once(() => new RegExp(source, `u${flags}`));
    MAY_CHANGE = /[\u0300-\uffff]/;
    tooManyMarks = unicodePattern(String.raw`(?<!\p{M})\p{M}{${LIMITS.accents.most + 1}}`);
  }
});

// src/hcl/evaluate.ts
function evaluate(expression2, scope) {
  if (expression2.kind === "literal") return expression2.value;
  return at(expression2, () => scope.budget.within(() => valueOf(expression2, scope)));
}
function evaluateLazily(expression2, scope) {
  return at(expression2, () => scope.budget.within(() => operandOf(expression2, scope)));
}
function loopScopes({ keyName, valueName, collection }, scope) {
  return elementsOf(valueOf(collection, scope)).map(([key2, value]) => {
    scope.budget.spend(1);
    const variable = (name) => name === valueName ? value : name === keyName ? key2 : scope.variable(name);
    return { ...scope, variable };
  });
}
function paidFor(value, { budget }) {
  budget.spendOnSize(sizeOf(value));
  return value;
}
function operandOf(expression2, scope) {
  try {
    scope.budget.spend(1);
    return compute(expression2, scope);
  } catch (error2) {
    throw addErrorLocation(error2, expression2);
  }
}
function compute(expression2, scope) {
  switch (expression2.kind) {
    case "literal":
      return expression2.value;
    case "number":
      return asNumber(paidFor(expression2.text, scope));
    case "variable": {
      const value = scope.variable(expression2.name);
      if (value === void 0) throw new HclError(`There is no variable ${quote(expression2.name)} here.`);
      return value;
    }
    case "tuple":
      return tuple(expression2.items.map((item) => valueOf(item, scope)));
    case "object":
      return object(new Map(expression2.items.map((item) => [keyOf(item, scope), valueOf(item.value, scope)])));
    case "template":
      return joined(expression2.parts, (part) => operandOf(part, scope), scope);
    case "templateFor":
      return joined(loopScopes(expression2.loop, scope), (turn) => operandOf(expression2.body, turn), scope);
    case "call":
      return call(expression2, scope);
    case "traversal":
      return traverse(operandOf(expression2.target, scope), expression2.steps, scope);
    case "unary": {
      const operand = paidFor(valueOf(expression2.operand, scope), scope);
      return expression2.operator === "!" ? !asBoolean(operand) : negate(asNumber(operand));
    }
    case "operation":
      return expression2.rest.reduce(
        (left, { operator, operand }) => operate(operator, left, operandOf(operand, scope), scope),
        operandOf(expression2.first, scope)
      );
    case "conditional":
      return choose(expression2, scope);
    case "for":
      return comprehend(expression2, scope);
  }
}
function keyOf({ key: key2, ambiguous }, scope) {
  if (!ambiguous) return asString(paidFor(valueOf(key2, scope), scope));
  throw new HclError(
    "This key is ambiguous. Put it in parentheses for a reference, or in quotes for text.",
    key2
  );
}
function joined(parts, valueFor, scope) {
  let text2 = "";
  for (const part of parts) {
    text2 += asString(valueFor(part));
    checkSize(text2.length);
  }
  scope.budget.spendOnSize(text2.length);
  return normalized(text2);
}
function traverse(target, steps, scope) {
  scope.budget.spend(steps.length);
  for (const step of steps) {
    if (step.kind === "member") target = member(target, step.name);
    else if (step.kind === "index") target = index(target, paidFor(valueOf(step.key, scope), scope));
    else target = splat(target, step.each, scope);
  }
  return target;
}
function splat(target, each, scope) {
  const items = isSequence(target) ? target.items : target === null ? [] : [target];
  scope.budget.spend(items.length);
  const results = items.map((item) => settle(traverse(item, each, scope)));
  return isSequence(target) && target.kind !== "tuple" ? paidFor(listOf(results), scope) : tuple(results);
}
function operate(operator, first, second, scope) {
  if ((first === null || second === null) && (operator === "==" || operator === "!=")) {
    return first === second === (operator === "==");
  }
  const left = settle(first);
  const right = settle(second);
  scope.budget.spendOnSize(sizeOf(left) + sizeOf(right));
  switch (operator) {
    case "==":
      return equal(left, right);
    case "!=":
      return !equal(left, right);
    case "&&":
      return [left, right].map(asBoolean).every(Boolean);
    case "||":
      return [left, right].map(asBoolean).some(Boolean);
    case "<":
      return compareNumbers(asNumber(left), asNumber(right)) < 0;
    case "<=":
      return compareNumbers(asNumber(left), asNumber(right)) <= 0;
    case ">":
      return compareNumbers(asNumber(left), asNumber(right)) > 0;
    case ">=":
      return compareNumbers(asNumber(left), asNumber(right)) >= 0;
    default:
      return calculate(operator, asNumber(left), asNumber(right), scope.budget);
  }
}
function typeWitness(expression2, scope) {
  if (expression2.kind === "template") return "";
  try {
    return valueOf(expression2, scope);
  } catch (error2) {
    if (!isRecoverable(error2)) throw error2;
    scope.budget.spendOnFailure();
    return null;
  }
}
function choose({ condition, whenTrue, whenFalse }, scope) {
  const holds = asBoolean(operandOf(condition, scope));
  const taken = operandOf(holds ? whenTrue : whenFalse, scope);
  if (isLazy(taken) || taken === null) return taken;
  const other = typeWitness(holds ? whenFalse : whenTrue, scope);
  if (other === null) return taken;
  scope.budget.spendOnSize(sizeOf(taken) + sizeOf(other));
  const type = unify([typeOf(taken), typeOf(other)]);
  if (type) return convert(taken, type);
  throw new HclError(
    `The results of this conditional, ${describe(taken)} and ${describe(other)}, share no type.`
  );
}
function comprehend({ loop, key: key2, value, grouped, condition }, scope) {
  const turns = loopScopes(loop, scope).filter((turn) => !condition || asBoolean(operandOf(condition, turn)));
  if (!key2) return tuple(turns.map((turn) => valueOf(value, turn)));
  const groups = /* @__PURE__ */ new Map();
  for (const turn of turns) {
    const name = asString(paidFor(valueOf(key2, turn), scope));
    if (!grouped && groups.has(name)) {
      throw new HclError(`The key ${quote(name)} occurs twice. Put ... after the value to group them.`);
    }
    cached(groups, name, () => []).push(valueOf(value, turn));
  }
  return object(
    new Map([...groups].map(([name, items]) => [name, grouped ? tuple(items) : items[0] ?? null]))
  );
}
function argumentsOf({ args, expand }, { lazy, selects }, scope) {
  if (lazy && !expand) {
    return new Arguments(scope, args.length, (position) => {
      const argument2 = args[position];
      return argument2 ? operandOf(argument2, scope) : null;
    });
  }
  const written = args.map((argument2) => operandOf(argument2, scope));
  const operands = expand ? [...written.slice(0, -1), ...asSequence(written.at(-1) ?? null).items] : written;
  for (const operand of operands) if (!selects && !isLazy(operand)) scope.budget.spendOnSize(sizeOf(operand));
  return new Arguments(scope, operands.length, (position) => operands[position] ?? null);
}
function call(expression2, scope) {
  const { name } = expression2;
  const callee = scope.function(name);
  if (!callee) throw new HclError(`There is no function ${name} here.`);
  const args = argumentsOf(expression2, callee, scope);
  const [fewest, most] = callee.arity;
  if (args.length < fewest || args.length > most) {
    const wanted = args.length < fewest ? `at least ${plural(fewest, "argument")}` : `at most ${plural(most, "argument")}`;
    throw new HclError(`${name} takes ${wanted}, but has ${args.length}.`);
  }
  try {
    const result = callee.call(args);
    if (isLazy(result) || callee.lazy || callee.selects) return result;
    checkSize(sizeOf(result));
    scope.budget.spendOnSize(sizeOf(result));
    return typeof result === "string" ? normalized(result) : result;
  } catch (error2) {
    if (error2 instanceof Problem && !error2.where && !error2.message.startsWith(`${name}:`))
      throw wrapError(error2, { message: `${name}: ${error2.message}` });
    throw error2;
  }
}
var valueOf;
var init_evaluate = __esm({
  "src/hcl/evaluate.ts"() {
    "use strict";
    init_memo();
    init_problem();
    init_text();
    init_access();
    init_arguments();
    init_convert();
    init_error();
    init_numbers();
    init_unicode();
    init_values();
    valueOf = (expression2, scope) => settle(operandOf(expression2, scope));
  }
});

// src/project/fields.ts
function kept(text2, { budget }) {
  budget.spend(text2.length / 2);
  return text2;
}
function readString(attribute, scope) {
  const value = evaluate(attribute.expression, scope);
  if (typeof value === "string") return kept(value, scope);
  throw new ConfigError(`${attribute.name} must be a string, but is ${describe(value)}.`, attribute);
}
function readStringList(attribute, scope, repeats) {
  const { name } = attribute;
  const value = evaluate(attribute.expression, scope);
  if (value === null) return NONE;
  if (!isSequence(value) || value.kind === "set") {
    const remedy = isSequence(value) ? "Wrap it in tm_tolist." : 'Write it as ["\u2026"].';
    throw new ConfigError(
      `${name} must be a list of strings, but is ${describe(value)}. ${remedy}`,
      attribute
    );
  }
  const seen = /* @__PURE__ */ new Set();
  return value.items.map((item) => {
    if (typeof item !== "string") {
      throw new ConfigError(`${name} must hold only strings, but holds ${describe(item)}.`, attribute);
    }
    if (repeats === "refused" && isRepeat(seen, item)) {
      throw new ConfigError(`${name} holds ${quote(item)} twice. Remove one.`, attribute);
    }
    if (name === "tags" && item !== "" && !isTag(item)) {
      throw new ConfigError(`${quote(item)} is no valid tag. ${TAG_RULE}`, attribute);
    }
    return kept(item, scope);
  });
}
var TAG, NONE, TAG_RULE, NO_FIELDS, isTag;
var init_fields = __esm({
  "src/project/fields.ts"() {
    "use strict";
    init_memo();
    init_problem();
    init_evaluate();
    init_values();
    TAG = /^[a-z0-9]([a-z0-9._/-]*[a-z0-9])?$/;
    NONE = [];
    TAG_RULE = "Use lowercase letters and digits, with . _ - or / only between them.";
    NO_FIELDS = {
      name: "",
      description: "",
      tags: NONE,
      before: NONE,
      after: NONE,
      wants: NONE,
      wanted_by: NONE,
      watch: NONE
    };
    isTag = (text2) => TAG.test(text2);
  }
});

// src/hcl/syntax/scanner.ts
function identifierEnd(text2, start) {
  ASCII_IDENTIFIER.lastIndex = start;
  const end = ASCII_IDENTIFIER.test(text2) ? ASCII_IDENTIFIER.lastIndex : start;
  if (end >= text2.length || text2.charCodeAt(end) < 128) return end;
  anyIdentifier().lastIndex = start;
  return anyIdentifier().test(text2) ? anyIdentifier().lastIndex : start;
}
var TAB, NEWLINE, SPACE, BANG, QUOTE, HASH, PERCENT, AMPERSAND, OPEN_PAREN, CLOSE_PAREN, STAR, PLUS, COMMA, MINUS, DOT, SLASH, COLON, LESS, EQUALS, GREATER, QUESTION, OPEN_BRACKET, BACKSLASH, CLOSE_BRACKET, OPEN_BRACE, PIPE, CLOSE_BRACE, TILDE, END, anyIdentifier, ASCII_IDENTIFIER, BLANKS, isDigit, fitted, NOT_UTF8, isIdentifier, Scanner;
var init_scanner = __esm({
  "src/hcl/syntax/scanner.ts"() {
    "use strict";
    init_limits();
    init_problem();
    init_error();
    init_unicode();
    TAB = 9;
    NEWLINE = 10;
    SPACE = 32;
    BANG = 33;
    QUOTE = 34;
    HASH = 35;
    PERCENT = 37;
    AMPERSAND = 38;
    OPEN_PAREN = 40;
    CLOSE_PAREN = 41;
    STAR = 42;
    PLUS = 43;
    COMMA = 44;
    MINUS = 45;
    DOT = 46;
    SLASH = 47;
    COLON = 58;
    LESS = 60;
    EQUALS = 61;
    GREATER = 62;
    QUESTION = 63;
    OPEN_BRACKET = 91;
    BACKSLASH = 92;
    CLOSE_BRACKET = 93;
    OPEN_BRACE = 123;
    PIPE = 124;
    CLOSE_BRACE = 125;
    TILDE = 126;
    END = -1;
    anyIdentifier = unicodePattern(String.raw`[\p{ID_Start}_][\p{ID_Continue}-]*`, "y");
    ASCII_IDENTIFIER = /[A-Za-z_][\w-]*/y;
    BLANKS = /[ \t]*/y;
    isDigit = (code2) => code2 >= 48 && code2 <= 57;
    fitted = (items) => items.length > 0 ? items.slice() : items;
    NOT_UTF8 = "This file is not UTF-8. Save it as UTF-8.";
    isIdentifier = (text2) => text2 !== "" && identifierEnd(text2, 0) === text2.length;
    Scanner = class {
      constructor(source) {
        this.source = source;
        this.text = source.text;
      }
      source;
      text;
      position = 0;
      /** Inside brackets a line break is only space; elsewhere it ends an item. */
      multiline = false;
      depth = 0;
      nodes = 0;
      /** Moves past space and comments, and returns the character there. */
      peek(multiline = this.multiline) {
        const text2 = this.text;
        let position = this.position;
        while (position < text2.length) {
          const code2 = text2.charCodeAt(position);
          if (code2 === SPACE || code2 === TAB) {
            position++;
            if (position < text2.length && text2.charCodeAt(position) === SPACE) {
              BLANKS.lastIndex = position;
              BLANKS.test(text2);
              position = BLANKS.lastIndex;
            }
          } else if (code2 === NEWLINE && multiline) {
            position++;
          } else if (code2 === HASH || code2 === SLASH && text2.charCodeAt(position + 1) === SLASH) {
            position = text2.indexOf("\n", position);
            if (position < 0) break;
          } else if (code2 === SLASH && text2.charCodeAt(position + 1) === STAR) {
            const end = text2.indexOf("*/", position + 2);
            if (end < 0) this.fail("This comment never ends. Close it with */.", position);
            position = end + 2;
          } else {
            this.position = position;
            return code2;
          }
        }
        this.position = text2.length;
        return END;
      }
      take(code2) {
        if (this.peek() !== code2) return false;
        this.position++;
        return true;
      }
      takeText(text2) {
        this.peek();
        if (!this.text.startsWith(text2, this.position)) return false;
        this.position += text2.length;
        return true;
      }
      expect(code2, wanted) {
        if (!this.take(code2)) this.expected(wanted);
      }
      /** The identifier at the cursor, or the empty string. */
      takeIdentifier() {
        const start = this.position;
        this.position = identifierEnd(this.text, start);
        return this.text.slice(start, this.position);
      }
      expectIdentifier(wanted) {
        this.peek();
        return this.takeIdentifier() || this.expected(wanted);
      }
      takeKeyword(keyword) {
        if (this.peek() !== keyword.charCodeAt(0)) return false;
        const start = this.position;
        if (this.takeIdentifier() === keyword) return true;
        this.position = start;
        return false;
      }
      /** A node takes some sixty times the memory of the text that it can be made from. */
      countNode() {
        if (++this.nodes > LIMITS.syntaxNodes.most) {
          throw new LimitProblem("This file", LIMITS.syntaxNodes, { source: this.source, start: this.position });
        }
      }
      /** Goes one level deeper. Pass the result to `leave`. */
      enter(multiline) {
        if (++this.depth > LIMITS.nesting.most) {
          throw new LimitProblem("This code", LIMITS.nesting, { source: this.source, start: this.position });
        }
        const outer = this.multiline;
        this.multiline = multiline;
        return outer;
      }
      leave(outer) {
        this.depth--;
        this.multiline = outer;
      }
      expected(wanted) {
        const code2 = this.text.codePointAt(this.position);
        if (code2 === 65533 || code2 === 0) this.fail(NOT_UTF8);
        this.fail(`Expected ${wanted}, but found ${this.describeCursor(code2)}.`);
      }
      fail(message, start = this.position) {
        throw new HclError(message, { source: this.source, start });
      }
      describeCursor(code2) {
        if (code2 === void 0) return "the end of the file";
        if (code2 === NEWLINE) return "the end of the line";
        const word = this.text.slice(this.position, identifierEnd(this.text, this.position));
        if (word || code2 > SPACE && code2 < 127) return quote(word || String.fromCodePoint(code2));
        const name = `U+${code2.toString(16).toUpperCase().padStart(4, "0")}`;
        return `the character ${name}. Use plain spaces, straight quotes, and LF or CRLF line ends`;
      }
    };
  }
});

// src/hcl/syntax/template-parser.ts
function dedent(pieces) {
  const indented = [];
  let indent2 = Infinity;
  let startsLine = true;
  for (const piece of pieces) {
    const text2 = piece.kind === "text" ? piece.text : "";
    const rest = text2.trimStart();
    if (startsLine && (rest !== "" || !text2.endsWith("\n"))) {
      indent2 = Math.min(indent2, text2.length - rest.length);
      if (piece.kind === "text") indented.push(piece);
    }
    startsLine = text2.endsWith("\n");
  }
  for (const piece of indented) piece.text = piece.text.slice(indent2);
}
var PLAIN_ASCII, QUOTED_RUN, UNQUOTED_RUN, UNICODE_ESCAPE, ESCAPES, TemplateParser;
var init_template_parser = __esm({
  "src/hcl/syntax/template-parser.ts"() {
    "use strict";
    init_text();
    init_scanner();
    init_unicode();
    PLAIN_ASCII = /[ !#&-[\]-~]*/y;
    QUOTED_RUN = /[^"\\$%\n\r]*/y;
    UNQUOTED_RUN = /[^$%\n]*/y;
    UNICODE_ESCAPE = /u([\da-fA-F]{4})|U([\da-fA-F]{8})/y;
    ESCAPES = new Map(Object.entries({ n: "\n", r: "\r", t: "	", '"': '"', "\\": "\\" }));
    TemplateParser = class extends Scanner {
      /** All of the text, as `templatefile` reads it. */
      wholeTemplate() {
        const pieces = { list: [], trimNext: false, used: 0 };
        while (this.position < this.text.length) this.readLine(pieces, UNQUOTED_RUN);
        return this.finish(pieces, 0);
      }
      quoted() {
        const { source, text: text2 } = this;
        const start = this.position++;
        PLAIN_ASCII.lastIndex = this.position;
        PLAIN_ASCII.test(text2);
        const end = PLAIN_ASCII.lastIndex;
        if (text2.charCodeAt(end) === QUOTE) {
          this.position = end + 1;
          return { kind: "literal", source, start, value: text2.slice(start + 1, end) };
        }
        const pieces = { list: [], trimNext: false, used: 0 };
        this.readLine(pieces, QUOTED_RUN);
        if (text2.charCodeAt(this.position++) !== QUOTE) {
          this.fail('This string does not end on its line. Close it with ", or use a heredoc.', start);
        }
        return this.finish(pieces, start);
      }
      heredoc() {
        const { text: text2, position: start } = this;
        const dash = this.takeText("<<-");
        const marker = (dash || this.takeText("<<")) && this.takeIdentifier();
        if (!marker || text2.charCodeAt(this.position++) !== NEWLINE) {
          this.fail("Start a heredoc with <<NAME and a line break, with not even a space between them.", start);
        }
        const pieces = { list: [], trimNext: false, used: 0 };
        for (; ; ) {
          const lineEnd = text2.indexOf("\n", this.position);
          if (lineEnd < 0) this.fail(`This heredoc never ends. Close it with ${marker} and a line break.`, start);
          if (text2.slice(this.position, lineEnd).trim() === marker) {
            this.position = lineEnd;
            if (dash) dedent(pieces.list);
            return this.finish(pieces, start);
          }
          this.readLine(pieces, UNQUOTED_RUN);
        }
      }
      /** What follows the keyword `for`, up to and including the collection. */
      loop() {
        const first = this.expectIdentifier('a variable name after "for"');
        const second = this.take(COMMA) ? this.expectIdentifier("a second variable name") : void 0;
        if (!this.takeKeyword("in")) this.expected('"in"');
        return { keyName: second && first, valueName: second ?? first, collection: this.expression() };
      }
      /** Reads up to a closing quote, or through the end of a line. */
      readLine(pieces, run) {
        const text2 = this.text;
        let start = this.position;
        let literal = "";
        for (; ; ) {
          this.countNode();
          run.lastIndex = this.position;
          run.test(text2);
          const plain2 = text2.slice(this.position, run.lastIndex);
          if (plain2.includes(UNDECODABLE)) this.fail(NOT_UTF8);
          literal += plain2;
          this.position = run.lastIndex;
          const sign = text2[this.position];
          if (sign === "$" || sign === "%") {
            if (text2.charCodeAt(this.position + 1) === OPEN_BRACE) {
              this.addText(pieces, literal, start);
              this.readSequence(pieces, sign);
              literal = "";
              start = this.position;
            } else {
              const escaped2 = text2[this.position + 1] === sign && text2.charCodeAt(this.position + 2) === OPEN_BRACE;
              literal += escaped2 ? `${sign}{` : sign;
              this.position += escaped2 ? 3 : 1;
            }
          } else if (text2.charCodeAt(this.position) === BACKSLASH) {
            literal += this.escape();
          } else {
            if (run === UNQUOTED_RUN && text2.charCodeAt(this.position) === NEWLINE)
              literal += text2[this.position++];
            return this.addText(pieces, literal, start);
          }
        }
      }
      addText(pieces, text2, start) {
        if (text2 !== "")
          pieces.list.push({ kind: "text", start, text: pieces.trimNext ? text2.trimStart() : text2 });
        pieces.trimNext = false;
      }
      escape() {
        const start = this.position;
        const simple = ESCAPES.get(this.text[start + 1] ?? "");
        if (simple) {
          this.position += 2;
          return simple;
        }
        UNICODE_ESCAPE.lastIndex = start + 1;
        const digits = UNICODE_ESCAPE.exec(this.text);
        const code2 = parseInt(digits?.[1] ?? digits?.[2] ?? "", 16);
        if (!(code2 <= 1114111) || code2 >= 55296 && code2 <= 57343) {
          this.fail("This is no valid escape sequence. Write \\\\ for a backslash.", start);
        }
        this.position = UNICODE_ESCAPE.lastIndex;
        return String.fromCodePoint(code2);
      }
      /** One `${…}` or `%{…}`. */
      readSequence(pieces, sign) {
        const start = this.position;
        this.position += 2;
        if (this.text.charCodeAt(this.position) === TILDE) {
          this.position++;
          const previous = pieces.list.at(-1);
          if (previous?.kind === "text") previous.text = previous.text.trimEnd();
        }
        const outer = this.enter(true);
        pieces.list.push(
          sign === "$" ? { kind: "value", start, expression: this.expression() } : this.directive(start)
        );
        pieces.trimNext = this.takeText("~}");
        if (!pieces.trimNext) this.expect(CLOSE_BRACE, `"}" to close ${sign}{`);
        this.leave(outer);
      }
      directive(start) {
        const kind = this.expectIdentifier("if, else, endif, for or endfor");
        if (kind === "if") return { kind, start, expression: this.expression() };
        if (kind === "for") return { kind, start, loop: this.loop() };
        if (kind === "else" || kind === "endif" || kind === "endfor") return { kind, start };
        return this.fail(`There is no directive "${kind}". Write %%{ for a literal %{.`, start);
      }
      finish(pieces, start) {
        const [first] = pieces.list;
        if (first?.kind === "value" && pieces.list.length === 1) return first.expression;
        const template = this.assemble(pieces, start);
        const stray = pieces.list[pieces.used];
        if (stray)
          this.fail(`This %{${stray.kind}} has no opening directive. Add one, or remove it.`, stray.start);
        return template;
      }
      /** The pieces up to the next closing directive, as one string-valued expression. */
      assemble(pieces, start) {
        const { source } = this;
        const parts = [];
        let value = "";
        for (let piece; piece = pieces.list[pieces.used]; ) {
          if (piece.kind === "else" || piece.kind === "endif" || piece.kind === "endfor") break;
          pieces.used++;
          if (piece.kind === "text") {
            value += piece.text;
            continue;
          }
          if (value !== "") parts.push({ kind: "literal", source, start, value: normalized(value) });
          value = "";
          if (piece.kind === "value") parts.push(piece.expression);
          else if (piece.kind === "if" || piece.kind === "for") parts.push(this.section(pieces, piece));
        }
        const last = { kind: "literal", source, start, value: normalized(value) };
        if (parts.length === 0) return last;
        if (value !== "") parts.push(last);
        return { kind: "template", source, start, parts: fitted(parts) };
      }
      section(pieces, opening) {
        const { source } = this;
        const { start } = opening;
        const takes = (kind) => pieces.list[pieces.used]?.kind === kind && ++pieces.used > 0;
        const outer = this.enter(this.multiline);
        const body = this.assemble(pieces, start);
        const whenFalse = opening.kind === "if" && takes("else") ? this.assemble(pieces, start) : { kind: "literal", source, start, value: "" };
        if (!takes(`end${opening.kind}`)) this.fail(`Close this directive with %{end${opening.kind}}.`, start);
        this.leave(outer);
        return opening.kind === "if" ? { kind: "conditional", source, start, condition: opening.expression, whenTrue: body, whenFalse } : { kind: "templateFor", source, start, loop: opening.loop, body };
      }
    };
  }
});

// src/hcl/syntax/expression-parser.ts
var PRECEDENCE, NUMBER, isBarePath, ExpressionParser;
var init_expression_parser = __esm({
  "src/hcl/syntax/expression-parser.ts"() {
    "use strict";
    init_scanner();
    init_unicode();
    init_template_parser();
    PRECEDENCE = {
      "||": 1,
      "&&": 2,
      "==": 3,
      "!=": 3,
      "<": 4,
      "<=": 4,
      ">": 4,
      ">=": 4,
      "+": 5,
      "-": 5,
      "*": 6,
      "/": 6,
      "%": 6
    };
    NUMBER = /\d+(?:\.\d+|\.(?=[eE][+-]?\d))?(?:[eE][+-]?\d+)?/y;
    isBarePath = (key2, start) => key2.kind === "traversal" && key2.target.kind === "variable" && key2.target.start === start && key2.steps.every(
      (step) => step.kind === "member" || step.kind === "index" && /literal|number/.test(step.key.kind)
    );
    ExpressionParser = class extends TemplateParser {
      /** All of the text as one expression. */
      wholeExpression() {
        this.multiline = true;
        const expression2 = this.expression();
        if (this.peek() !== END) this.expected("the end of the expression");
        return expression2;
      }
      expression() {
        const first = this.operand();
        const next = this.text.charCodeAt(this.position);
        if (next === NEWLINE || next === COMMA || next === CLOSE_BRACKET) return first;
        const condition = this.operation(0, first);
        if (!this.take(QUESTION)) return condition;
        const outer = this.enter(this.multiline);
        const whenTrue = this.expression();
        this.expect(COLON, '":" and the value for a false condition');
        const whenFalse = this.expression();
        this.leave(outer);
        return {
          kind: "conditional",
          source: this.source,
          start: condition.start,
          condition,
          whenTrue,
          whenFalse
        };
      }
      /** Operators that bind tighter than `floor`. */
      operation(floor, first) {
        let rest;
        for (let operator; (operator = this.peekOperator()) && PRECEDENCE[operator] > floor; ) {
          this.position += operator.length;
          rest ??= [];
          rest.push({ operator, operand: this.operation(PRECEDENCE[operator], this.operand()) });
        }
        return rest ? { kind: "operation", source: this.source, start: first.start, first, rest: fitted(rest) } : first;
      }
      peekOperator() {
        switch (this.peek()) {
          case PLUS:
            return "+";
          case MINUS:
            return "-";
          case STAR:
            return "*";
          case SLASH:
            return "/";
          case PERCENT:
            return "%";
          case LESS:
            return this.nextIs(EQUALS) ? "<=" : "<";
          case GREATER:
            return this.nextIs(EQUALS) ? ">=" : ">";
          case EQUALS:
            return this.nextIs(EQUALS) ? "==" : void 0;
          case BANG:
            return this.nextIs(EQUALS) ? "!=" : void 0;
          case AMPERSAND:
            return this.nextIs(AMPERSAND) ? "&&" : void 0;
          case PIPE:
            return this.nextIs(PIPE) ? "||" : void 0;
          default:
            return void 0;
        }
      }
      nextIs(code2) {
        return this.text.charCodeAt(this.position + 1) === code2;
      }
      /** It leaves the cursor past the space that follows. */
      operand() {
        this.countNode();
        const code2 = this.peek();
        const { source, position: start } = this;
        if (code2 === MINUS || code2 === BANG) {
          this.position++;
          const outer = this.enter(this.multiline);
          const operand = this.operand();
          this.leave(outer);
          return { kind: "unary", source, start, operator: code2 === MINUS ? "-" : "!", operand };
        }
        const target = this.term(code2);
        const next = this.peek();
        if (next !== DOT && next !== OPEN_BRACKET) return target;
        const steps = this.steps();
        return steps.length > 0 ? { kind: "traversal", source, start, target, steps } : target;
      }
      term(code2) {
        if (code2 === QUOTE) return this.quoted();
        if (code2 === OPEN_BRACKET) return this.tuple();
        if (code2 === OPEN_BRACE) return this.object();
        if (code2 === OPEN_PAREN) return this.enclosed(CLOSE_PAREN, '")"');
        if (code2 === LESS) return this.heredoc();
        if (isDigit(code2)) return this.number();
        const { source, position: start } = this;
        const name = this.takeIdentifier() || this.expected("a value");
        const next = this.peek();
        if (next === OPEN_PAREN || next === COLON && this.nextIs(COLON)) return this.call(name, start);
        if (name === "true" || name === "false") return { kind: "literal", source, start, value: name === "true" };
        if (name === "null") return { kind: "literal", source, start, value: null };
        return { kind: "variable", source, start, name };
      }
      number() {
        const { source, text: text2, position: start } = this;
        NUMBER.lastIndex = start;
        NUMBER.test(text2);
        const end = this.position = NUMBER.lastIndex;
        if (text2.charCodeAt(end) === DOT && isDigit(text2.charCodeAt(end + 1)))
          this.fail("This is no number.", start);
        return { kind: "number", source, start, text: text2.slice(start, end) };
      }
      /** One expression between the bracket at the cursor and its partner. */
      enclosed(closer, wanted) {
        this.position++;
        const outer = this.enter(true);
        const expression2 = this.expression();
        this.expect(closer, wanted);
        this.leave(outer);
        return expression2;
      }
      steps() {
        const steps = [];
        for (; ; ) {
          if (this.peek() === OPEN_BRACKET) {
            steps.push(this.bracketStep());
          } else if (!this.takeDot()) {
            return fitted(steps);
          } else if (this.take(STAR)) {
            const each = [];
            while (this.takeDot()) each.push(this.dottedStep());
            steps.push({ kind: "splat", each });
          } else {
            steps.push(this.dottedStep());
          }
        }
      }
      takeDot() {
        return this.peek() === DOT && !this.nextIs(DOT) && this.take(DOT);
      }
      dottedStep() {
        this.countNode();
        if (!isDigit(this.peek())) return { kind: "member", name: this.expectIdentifier("an attribute name") };
        const key2 = this.number();
        if (key2.text.includes(".")) this.fail("Write consecutive indexes in brackets, as in [0][1].", key2.start);
        return { kind: "index", key: key2 };
      }
      bracketStep() {
        const start = this.position++;
        if (!this.take(STAR)) {
          this.position = start;
          return { kind: "index", key: this.enclosed(CLOSE_BRACKET, '"]"') };
        }
        this.expect(CLOSE_BRACKET, '"]" after "[*"');
        const outer = this.enter(this.multiline);
        const each = this.steps();
        this.leave(outer);
        return { kind: "splat", each };
      }
      call(name, start) {
        while (this.takeText("::")) name += `::${this.expectIdentifier('a function name after "::"')}`;
        this.expect(OPEN_PAREN, '"(" after the name of the function');
        const outer = this.enter(true);
        const args = [];
        let expand = false;
        while (this.peek() !== CLOSE_PAREN) {
          args.push(this.expression());
          if ((expand = this.takeText("...")) || !this.take(COMMA)) break;
        }
        this.expect(CLOSE_PAREN, expand ? '")" after "..."' : '"," or ")"');
        this.leave(outer);
        return { kind: "call", source: this.source, start, name, args: fitted(args), expand };
      }
      tuple() {
        const start = this.position++;
        const outer = this.enter(true);
        if (this.takeKeyword("for")) return this.comprehension(start, CLOSE_BRACKET, outer);
        const items = [];
        while (this.peek() !== CLOSE_BRACKET) {
          items.push(this.expression());
          if (!this.take(COMMA)) break;
        }
        this.expect(CLOSE_BRACKET, '"," or "]"');
        this.leave(outer);
        return { kind: "tuple", source: this.source, start, items: fitted(items) };
      }
      object() {
        const start = this.position++;
        const outer = this.enter(true);
        if (this.takeKeyword("for")) return this.comprehension(start, CLOSE_BRACE, outer);
        this.multiline = false;
        const items = [];
        while (this.peek(true) !== CLOSE_BRACE) {
          const keyStart = this.position;
          const key2 = this.objectKey();
          const ambiguous = isBarePath(key2, keyStart);
          if (!this.take(EQUALS)) this.expect(COLON, '"=" after the key');
          items.push({ key: key2, value: this.expression(), ambiguous });
          const next = this.peek();
          if (next === COMMA || next === NEWLINE) this.position++;
          else if (next !== CLOSE_BRACE) this.expected('",", a new line or "}"');
        }
        this.position++;
        this.leave(outer);
        return { kind: "object", source: this.source, start, items: fitted(items) };
      }
      /** A bare word is the key itself, not a variable. */
      objectKey() {
        const { source, position: start } = this;
        const value = this.takeIdentifier();
        const next = this.peek();
        if (value && (next === EQUALS || next === COLON) && !this.nextIs(next)) {
          return { kind: "literal", source, start, value: normalized(value) };
        }
        this.position = start;
        return this.expression();
      }
      comprehension(start, closer, outer) {
        const loop = this.loop();
        this.expect(COLON, '":" after the collection');
        const key2 = closer === CLOSE_BRACE ? this.expression() : void 0;
        if (key2 && !this.takeText("=>")) this.expected('"=>" after the key');
        const value = this.expression();
        const grouped = key2 !== void 0 && this.takeText("...");
        const condition = this.takeKeyword("if") ? this.expression() : void 0;
        this.expect(closer, `"${String.fromCharCode(closer)}" to close the for expression`);
        this.leave(outer);
        return { kind: "for", source: this.source, start, loop, key: key2, value, grouped, condition };
      }
    };
  }
});

// src/hcl/syntax/parse.ts
function parseFile(source, onlyType) {
  const { path, text: text2 } = source;
  if (!text2.includes("\n") && /\r./.test(text2))
    throw new HclError("Its lines end in CR alone. Save it with LF or CRLF line ends.", { file: path });
  return parserOf(source, onlyType).body(END, 0);
}
var FEW_ATTRIBUTES, INERT, UnreadBlock, BodyParser, parserOf, parseExpression, parseTemplate;
var init_parse = __esm({
  "src/hcl/syntax/parse.ts"() {
    "use strict";
    init_memo();
    init_text();
    init_error();
    init_expression_parser();
    init_scanner();
    FEW_ATTRIBUTES = 16;
    INERT = /(?:[^{}"#/<]+|"[^"\\$%\n]*(?:\$\{[^{}"#/<]*\}[^"\\$%\n]*){0,20}"){0,500}/y;
    UnreadBlock = class {
      constructor(source, start, type, labels, opening, end) {
        this.source = source;
        this.start = start;
        this.type = type;
        this.labels = labels;
        this.opening = opening;
        this.end = end;
      }
      source;
      start;
      type;
      labels;
      opening;
      end;
      body;
      get text() {
        return this.source.text.slice(this.start, this.end);
      }
      get attributes() {
        return this.read().attributes;
      }
      get blocks() {
        return this.read().blocks;
      }
      read() {
        return this.body ??= new BodyParser(this.source).blockBody(this.opening, this.start);
      }
    };
    BodyParser = class extends ExpressionParser {
      /** If given, the bodies of top-level blocks of any other type are passed over. */
      constructor(source, onlyType) {
        super(source);
        this.onlyType = onlyType;
      }
      onlyType;
      /** Items up to `closer`, which is left at the cursor. */
      body(closer, opening) {
        const attributes2 = [];
        const blocks2 = [];
        for (let code2; (code2 = this.peek(true)) !== closer; ) {
          if (code2 === END) this.fail('This block never ends. Close it with "}".', opening);
          const start = this.position;
          const name = this.takeIdentifier() || this.expected("an attribute or a block");
          if (this.take(EQUALS)) attributes2.push(this.attribute(name, start));
          else blocks2.push(this.block(name, start, closer === END));
          const next = this.peek();
          if (next !== NEWLINE && next !== END) this.expected("a new line");
        }
        if (attributes2.length > 1) this.refuseRepeats(attributes2);
        return { attributes: fitted(attributes2), blocks: fitted(blocks2) };
      }
      attribute(name, start) {
        return { source: this.source, start, name, expression: this.expression() };
      }
      block(type, start, topLevel) {
        this.countNode();
        const labels = [];
        while (!this.take(OPEN_BRACE)) labels.push(this.label());
        const { source, position: opening } = this;
        if (topLevel && this.onlyType !== void 0 && type !== this.onlyType && this.passOverBody()) {
          return new UnreadBlock(source, start, type, labels, opening, this.position);
        }
        const { attributes: attributes2, blocks: blocks2 } = this.blockBody(opening, start);
        return { source, start, type, labels: fitted(labels), attributes: attributes2, blocks: blocks2 };
      }
      /** From just after the opening brace to just after its partner. */
      blockBody(opening, start) {
        this.position = opening;
        const outer = this.enter(false);
        const next = this.peek();
        const body = next === NEWLINE || next === CLOSE_BRACE || next === END ? this.body(CLOSE_BRACE, start) : this.oneLineBody();
        this.expect(CLOSE_BRACE, '"}", since a block on one line holds one attribute');
        this.leave(outer);
        return body;
      }
      /** Moves past the brace that closes a block. False if there is none, which parsing will explain. */
      passOverBody() {
        for (let open2 = 1; open2 > 0; ) {
          INERT.lastIndex = this.position;
          INERT.test(this.text);
          this.position = INERT.lastIndex;
          const code2 = this.peek(true);
          if (code2 === END) return false;
          if (code2 === QUOTE) this.quoted();
          else if (code2 === LESS && this.text.charCodeAt(this.position + 1) === LESS) this.heredoc();
          else {
            open2 += code2 === OPEN_BRACE ? 1 : code2 === CLOSE_BRACE ? -1 : 0;
            this.position++;
          }
        }
        return true;
      }
      label() {
        if (this.peek() !== QUOTE) return this.takeIdentifier() || this.expected('"=", a block label or "{"');
        const start = this.position;
        const label = this.quoted();
        if (label.kind === "literal" && label.start === start) return String(label.value);
        return this.fail("A block label is plain text. Remove the template from it.", start);
      }
      oneLineBody() {
        const start = this.position;
        const name = this.expectIdentifier('an attribute or "}"');
        this.expect(EQUALS, '"=", since a nested block needs a line of its own');
        return { attributes: [this.attribute(name, start)], blocks: [] };
      }
      refuseRepeats(attributes2) {
        const names = attributes2.map(({ name }) => name);
        const seen = names.length > FEW_ATTRIBUTES ? /* @__PURE__ */ new Set() : void 0;
        const repeat = attributes2.find(
          ({ name }, index2) => seen ? isRepeat(seen, name) : names.indexOf(name) < index2
        );
        if (repeat) this.fail(`"${repeat.name}" is set twice. Remove one of them.`, repeat.start);
      }
    };
    parserOf = ({ path, text: text2 }, onlyType) => new BodyParser({ path, text: withUnixNewlines(text2) }, onlyType);
    parseExpression = (source) => parserOf(source).wholeExpression();
    parseTemplate = (source) => parserOf(source).wholeTemplate();
  }
});

// src/base/glob.ts
function globMatcher(pattern, { braces, globstar }) {
  const subject = `The pattern ${quote(pattern)}`;
  if (pattern.length > LIMITS.regex.most) throw new LimitProblem(subject, LIMITS.regex);
  const matcher = new (minimatch()).Minimatch(pattern.normalize(), {
    dot: true,
    nobrace: !braces,
    braceExpandMax: LIMITS.globAlternatives.most + 1,
    noglobstar: !globstar,
    noext: true,
    nonegate: true,
    nocomment: true,
    platform: "linux"
  });
  if (matcher.globSet.length > LIMITS.globAlternatives.most)
    throw new LimitProblem(subject, LIMITS.globAlternatives);
  return (path) => matcher.match(path.normalize());
}
function expandGoGlob(tree2, pattern) {
  let paths = [ROOT];
  for (const segment of pattern.split("/").filter(Boolean)) {
    const matches2 = isGlob(segment) && goGlobMatcher(segment);
    paths = paths.flatMap((directory) => {
      const names = matches2 ? sorted([...tree2.list(directory).keys()].filter(matches2)) : [segment];
      return names.map((name) => childPath(directory, name));
    });
    if (paths.length > LIMITS.globMatches.most) throw new LimitProblem(quote(pattern), LIMITS.globMatches);
  }
  return paths.filter((path) => tree2.resolve(path).kind !== "missing");
}
var isGlob, goGlobMatcher;
var init_glob = __esm({
  "src/base/glob.ts"() {
    "use strict";
    init_libraries();
    init_limits();
    init_order();
    init_paths();
    init_problem();
    isGlob = (text2) => /[*?[\\]/.test(text2);
    goGlobMatcher = (pattern) => globMatcher(pattern.replaceAll("[!", "[\\!"), { braces: false, globstar: false });
  }
});

// src/hcl/syntax/tree.ts
function childrenOf(expression2) {
  switch (expression2.kind) {
    case "literal":
    case "number":
    case "variable":
      return [];
    case "tuple":
      return expression2.items;
    case "object":
      return expression2.items.flatMap(({ key: key2, value }) => [key2, value]);
    case "template":
      return expression2.parts;
    case "templateFor":
      return [expression2.loop.collection, expression2.body];
    case "call":
      return expression2.args;
    case "traversal":
      return [expression2.target, ...stepKeys(expression2.steps)];
    case "unary":
      return [expression2.operand];
    case "operation":
      return [expression2.first, ...expression2.rest.map(({ operand }) => operand)];
    case "conditional":
      return [expression2.condition, expression2.whenTrue, expression2.whenFalse];
    case "for": {
      const { loop, key: key2, value, condition } = expression2;
      return [loop.collection, key2, value, condition].filter((child2) => child2 !== void 0);
    }
  }
}
var attributeNamed, stepKeys;
var init_tree = __esm({
  "src/hcl/syntax/tree.ts"() {
    "use strict";
    attributeNamed = (body, name) => body.attributes.find((attribute) => attribute.name === name);
    stepKeys = (steps) => steps.flatMap(
      (step) => step.kind === "index" ? [step.key] : step.kind === "splat" ? stepKeys(step.each) : []
    );
  }
});

// src/hcl/functions/table.ts
var taking, atLeast, ofString, thorough, unsupported, refused;
var init_table = __esm({
  "src/hcl/functions/table.ts"() {
    "use strict";
    init_problem();
    init_values();
    taking = (count2, call3) => ({ arity: [count2, count2], call: call3 });
    atLeast = (fewest, call3) => ({ arity: [fewest, Infinity], call: call3 });
    ofString = (call3) => taking(1, (args) => call3(args.string(0), args));
    thorough = (callee) => ({
      ...callee,
      call(args) {
        for (let index2 = 0; index2 < args.length; index2++) args.scope.budget.spend(sizeOf(args.nullable(index2)));
        return callee.call(args);
      }
    });
    unsupported = (reason) => new ConfigError(`This is not supported here, since ${reason}. Write the value itself instead.`);
    refused = (reason) => ({
      arity: [0, Infinity],
      lazy: true,
      call() {
        throw unsupported(reason);
      }
    });
  }
});

// src/hcl/functions/bytes.ts
function fromBase64(text2) {
  const digits = text2.replace(/[\r\n]/g, "");
  if (digits.length % 4 !== 0 || !BASE64.test(digits)) throw new HclError("The text is not Base64.");
  return Buffer.from(digits, "base64");
}
function utf8(bytes) {
  if (!(0, import_node_buffer2.isUtf8)(bytes)) throw new HclError("The content is not UTF-8 text.");
  return Buffer.from(bytes).toString();
}
var import_node_buffer2, BASE64, base64, digest;
var init_bytes = __esm({
  "src/hcl/functions/bytes.ts"() {
    "use strict";
    import_node_buffer2 = require("node:buffer");
    init_libraries();
    init_error();
    BASE64 = /^[A-Za-z\d+/]*={0,2}$/;
    base64 = (bytes) => Buffer.from(bytes).toString("base64");
    digest = (algorithm, data) => crypto().createHash(algorithm).update(data).digest();
  }
});

// src/hcl/functions/graphemes.ts
function graphemes(text2, budget) {
  budget.spendOnSize(text2.length);
  if (!MAY_COMBINE.test(text2)) return text2;
  budget.spend(text2.length * STEPS_PER_CHARACTER);
  const found = [];
  for (let start = 0, width = WINDOW; start < text2.length; ) {
    const part = text2.slice(start, start + width);
    const settled2 = start + width >= text2.length ? part.length : width - 2;
    let used = 0;
    for (const { segment } of segmenter().segment(part)) {
      if (used >= WINDOW || used + segment.length > settled2) break;
      found.push(segment);
      used += segment.length;
    }
    start += used;
    width = used === 0 ? width * 2 : WINDOW;
  }
  return found;
}
function sliceGraphemes(text2, budget, start, count2) {
  const part = graphemes(text2, budget).slice(start).slice(0, count2);
  return typeof part === "string" ? part : part.join("");
}
var MAY_COMBINE, WINDOW, STEPS_PER_CHARACTER, segmenter;
var init_graphemes = __esm({
  "src/hcl/functions/graphemes.ts"() {
    "use strict";
    init_memo();
    MAY_COMBINE = /[\u0300-\uffff\r]/;
    WINDOW = 128;
    STEPS_PER_CHARACTER = 4;
    segmenter = once(() => new Intl.Segmenter("en"));
  }
});

// src/hcl/functions/lists.ts
function length(args) {
  const value = args.value(0);
  if (typeof value === "string") return graphemes(value, args.scope.budget).length;
  if (isSequence(value)) return value.items.length;
  if (isMapping(value)) return value.entries.size;
  throw new HclError(`Expected a string or a collection, but found ${describe(value)}.`);
}
function concat(args) {
  const parts = args.rest(0, (index2) => args.ordered(index2));
  const items = parts.flatMap((part) => part.items);
  const element = parts.every(({ kind }) => kind === "list") && unify(parts.map((part) => part.element));
  return element ? listOf(items, element) : tuple(items);
}
function range(args) {
  const [start, end] = args.length === 1 ? [0, args.number(0)] : [args.number(0), args.number(1)];
  const step = args.length === 3 ? args.number(2) : compareNumbers(end, start) || 1;
  const direction = compareNumbers(step, 0) || 1;
  if (compareNumbers(start, end) === direction) {
    throw new HclError("The step must lead from the start to the end.");
  }
  const items = [];
  for (let item = start; compareNumbers(end, item) === direction; item = calculate("+", item, step, args.scope.budget)) {
    if (items.push(item) > LONGEST_RANGE) throw new HclError(`It gives at most ${LONGEST_RANGE} numbers.`);
  }
  return sequence("list", items, "number");
}
function chunklist(args) {
  const list = args.list(0);
  const size = args.integer(1) || list.items.length;
  if (size < 0) throw new HclError("The size must not be negative.");
  const chunks = [];
  for (let start = 0; start < list.items.length; start += size) {
    chunks.push(alike(list, list.items.slice(start, start + size)));
  }
  return sequence("list", chunks, typeOf(list));
}
function matchkeys(args) {
  const [values, keys, wanted] = [args.list(0), args.list(1), args.list(2)];
  const type = unify([keys.element, wanted.element]);
  if (!type) throw new HclError("The keys and the search set must have one type.");
  if (values.items.length !== keys.items.length) throw new HclError("There must be a key for each value.");
  const prints = new Set(wanted.items.map((key2) => fingerprint(convert(key2, type))));
  const matches2 = keys.items.map((key2) => prints.has(fingerprint(convert(key2, type))));
  return alike(
    values,
    values.items.filter((_, index2) => matches2[index2])
  );
}
var LONGEST_RANGE, alike, distinct, flattened2, truths, LISTS;
var init_lists = __esm({
  "src/hcl/functions/lists.ts"() {
    "use strict";
    init_order();
    init_convert();
    init_error();
    init_numbers();
    init_values();
    init_graphemes();
    init_table();
    LONGEST_RANGE = 1024;
    alike = ({ kind, element }, items) => sequence(kind === "tuple" ? kind : "list", items, element);
    distinct = (items) => [
      ...new Map(items.map((item) => [fingerprint(item), item])).values()
    ];
    flattened2 = (value) => isSequence(value) ? value.items.flatMap(flattened2) : [value];
    truths = (args) => args.sequence(0).items.map((item) => item !== null && asBoolean(item));
    LISTS = {
      alltrue: taking(1, (args) => truths(args).every(Boolean)),
      anytrue: taking(1, (args) => truths(args).some(Boolean)),
      chunklist: taking(2, chunklist),
      compact: taking(
        1,
        (args) => stringList(args.sequence(0).items.flatMap((item) => item === null || item === "" ? [] : asString(item)))
      ),
      concat: atLeast(1, concat),
      contains: taking(2, (args) => {
        const wanted = args.value(1);
        return args.sequence(0).items.some((item) => equal(item, wanted));
      }),
      distinct: thorough(
        taking(1, (args) => {
          const list = args.list(0);
          return alike(list, distinct(list.items));
        })
      ),
      element: taking(2, (args) => {
        const { items } = args.ordered(0);
        if (items.length === 0) throw new HclError("The list is empty.");
        return items.at(args.integer(1) % items.length) ?? null;
      }),
      flatten: taking(1, (args) => tuple(flattened2(args.sequence(0)))),
      index: taking(2, (args) => {
        const wanted = args.value(1);
        const position = args.ordered(0).items.findIndex((item) => equal(item, wanted));
        if (position < 0) throw new HclError("The list does not hold this value.");
        return position;
      }),
      length: { arity: [1, 1], selects: true, call: length },
      matchkeys: thorough(taking(3, matchkeys)),
      one: taking(1, (args) => {
        const { items } = args.sequence(0);
        if (items.length > 1) throw new HclError(`Expected one element or none, but found ${items.length}.`);
        return items[0] ?? null;
      }),
      range: { arity: [1, 3], call: range },
      reverse: taking(1, (args) => alike(args.sequence(0), args.sequence(0).items.toReversed())),
      slice: taking(3, (args) => {
        const [list, start, end] = [args.ordered(0), args.integer(1), args.integer(2)];
        if (start < 0 || start > end || end > list.items.length) {
          throw new HclError(`A ${list.kind} of ${list.items.length} has no slice from ${start} to ${end}.`);
        }
        return alike(list, list.items.slice(start, end));
      }),
      sort: taking(1, (args) => stringList(sorted(args.strings(0))))
    };
  }
});

// src/base/disk.ts
function reading(path, read2) {
  try {
    return read2(path);
  } catch (error2) {
    throw isSystemError(error2) ? new UnreadableProblem(path, error2.code) : error2;
  }
}
var import_node_fs, UnreadableProblem, entriesOf3, open, kindOf4, DiskStorage, diskTree;
var init_disk = __esm({
  "src/base/disk.ts"() {
    "use strict";
    import_node_fs = require("node:fs");
    init_file_tree();
    init_problem();
    UnreadableProblem = class extends FatalProblem {
      constructor(path, code2) {
        const remedy = path.includes("\uFFFD") ? "Its name is not UTF-8: rename it." : "Check its owner and mode and the length of its path, or remove it.";
        super(`${quote(path)} cannot be read (${code2}). ${remedy}`);
        this.code = code2;
      }
      code;
    };
    entriesOf3 = (path) => (0, import_node_fs.readdirSync)(path, { withFileTypes: true });
    open = (path) => (0, import_node_fs.openSync)(path, "r");
    kindOf4 = (entry) => entry.isFile() ? "file" : entry.isDirectory() ? "directory" : entry.isSymbolicLink() ? "symlink" : "other";
    DiskStorage = class {
      constructor(root) {
        this.root = root;
      }
      root;
      // One buffer serves every read: allocating for each of thousands of small files costs more than reading.
      buffer = Buffer.allocUnsafeSlow(1 << 16);
      list(directory) {
        const entries = /* @__PURE__ */ new Map();
        for (const entry of reading(this.root + directory, entriesOf3)) {
          if (entry.name !== ".git") entries.set(entry.name, kindOf4(entry));
        }
        return entries;
      }
      read(file, most) {
        const descriptor = reading(this.root + file, open);
        try {
          let size = 0;
          let more;
          do {
            if (size === this.buffer.length) this.enlarge(most);
            size += more = (0, import_node_fs.readSync)(
              descriptor,
              this.buffer,
              size,
              Math.min(most, this.buffer.length) - size,
              null
            );
          } while (more > 0 && size < most);
          return new Uint8Array(this.buffer.buffer, this.buffer.byteOffset, size);
        } finally {
          (0, import_node_fs.closeSync)(descriptor);
        }
      }
      readLink(link) {
        return reading(this.root + link, (path) => (0, import_node_fs.readlinkSync)(path));
      }
      answersTo(path) {
        return (0, import_node_fs.existsSync)(this.root + path);
      }
      /** Pages that no file reaches take no memory, but a large buffer prompts a full garbage collection. */
      enlarge(size) {
        const larger = Buffer.allocUnsafeSlow(size);
        larger.set(this.buffer);
        this.buffer = larger;
      }
    };
    diskTree = (root) => new FileTree(new DiskStorage(root), root);
  }
});

// src/git/git.ts
function outputOf(args, { code: code2, stdout, stderr }) {
  if (code2 !== 0) throw new GitError(`git ${args[0]} failed: ${linesOf(stderr).join(" ")}`);
  return stdout;
}
var import_node_fs5, import_node_path8, inWorkflow, cannotRun, recordsOf, Git;
var init_git = __esm({
  "src/git/git.ts"() {
    "use strict";
    import_node_fs5 = require("node:fs");
    import_node_path8 = require("node:path");
    init_libraries();
    init_paths();
    init_problem();
    init_text();
    inWorkflow = (env) => env.GITHUB_ACTIONS === "true";
    cannotRun = (cause) => new GitError(`Cannot run git (${cause}). Install it, and put it on the PATH.`);
    recordsOf = (output) => output.toString().split("\0").slice(0, -1);
    Git = class {
      constructor(directory, env) {
        this.directory = directory;
        this.env = env;
      }
      directory;
      env;
      /** Resolves whatever the exit code. */
      attempt(args, options = {}) {
        return new Promise((resolve6, reject) => {
          const child2 = childProcess().execFile(
            "git",
            this.commandLine(args),
            this.processSettings(options),
            (error2, stdout, stderr) => {
              const code2 = error2 ? error2.code : 0;
              if (typeof code2 === "number") resolve6({ code: code2, stdout, stderr: stderr.toString().trim() });
              else reject(cannotRun(code2 ?? error2?.signal));
            }
          );
          child2.stdin?.on("error", () => void 0).end(options.input);
        });
      }
      /** Its output. A failure is a problem. */
      async run(args, options) {
        return outputOf(args, await this.attempt(args, options));
      }
      /** As `run`, for evaluation, which cannot wait. */
      runSync(args, options) {
        const settings = { ...this.processSettings(options), input: Buffer.from(options.input ?? "") };
        const { status, stdout, stderr, error: error2, signal } = childProcess().spawnSync(
          "git",
          this.commandLine(args),
          settings
        );
        if (status === null) throw cannotRun(error2?.message ?? signal);
        return outputOf(args, { code: status, stdout, stderr: stderr.toString().trim() });
      }
      commandLine(args) {
        const trust = inWorkflow(this.env) ? ["-c", `safe.directory=${withSlashes(import_node_fs5.realpathSync.native(this.directory))}`] : [];
        return ["-C", this.directory, ...trust, ...args];
      }
      processSettings(options) {
        const cwd = (0, import_node_path8.dirname)(process.execPath);
        return { cwd, env: this.environment(options), maxBuffer: Infinity, encoding: "buffer" };
      }
      environment({ config = [], env }) {
        const settings = [
          ["http.lowSpeedLimit", "1000"],
          ["http.lowSpeedTime", "60"],
          ["maintenance.auto", "false"],
          ["gc.auto", "0"],
          ...config
        ];
        const first = Number(this.env.GIT_CONFIG_COUNT) || 0;
        const variables = settings.flatMap(([key2, value], index2) => [
          [`GIT_CONFIG_KEY_${first + index2}`, key2],
          [`GIT_CONFIG_VALUE_${first + index2}`, value]
        ]);
        return {
          ...this.env,
          ...Object.fromEntries(variables),
          GIT_CONFIG_COUNT: String(first + settings.length),
          GIT_TERMINAL_PROMPT: "0",
          GCM_INTERACTIVE: "never",
          GIT_OPTIONAL_LOCKS: "0",
          GIT_NO_LAZY_FETCH: "1",
          LC_ALL: "C",
          ...env
        };
      }
    };
  }
});

// src/git/objects.ts
function parseBatch(output) {
  const objects = [];
  for (let start = 0; start < output.length; ) {
    const end = output.indexOf("\n", start);
    const [, id, size] = /^([\da-f]+) \w+ (\d+)$/.exec(output.toString("latin1", start, end)) ?? [];
    start = end + 1;
    objects.push(id === void 0 ? void 0 : { id, content: output.subarray(start, start + Number(size)) });
    if (id !== void 0) start += Number(size) + 1;
  }
  return objects;
}
async function listFiles(git, sha, paths = []) {
  const args = ["ls-tree", "-r", "-z", sha, "--", ...paths.map((path) => path.slice(1))];
  return recordsOf(await git.run(args, { env: { GIT_LITERAL_PATHSPECS: "1" } })).map((record3) => {
    const tab = record3.indexOf("	");
    const [mode = "", , id = ""] = record3.slice(0, tab).split(" ");
    return { path: `/${record3.slice(tab + 1)}`, mode, id };
  });
}
function listingsOf(entries) {
  const listings = /* @__PURE__ */ new Map();
  const add = (path, kind) => {
    const listing = cached(listings, parentPath(path), (directory) => {
      if (directory !== ROOT) add(directory, "directory");
      return /* @__PURE__ */ new Map();
    });
    listing.set(baseName(path), kind);
  };
  for (const { path, mode } of entries)
    add(path, mode === SUBMODULE_MODE ? "directory" : mode === SYMLINK_MODE ? "symlink" : "file");
  return listings;
}
var SUBMODULE_MODE, SYMLINK_MODE, isRegularMode, asLines, BATCH, readObjects;
var init_objects = __esm({
  "src/git/objects.ts"() {
    "use strict";
    init_memo();
    init_paths();
    init_git();
    SUBMODULE_MODE = "160000";
    SYMLINK_MODE = "120000";
    isRegularMode = (mode) => mode.startsWith("100");
    asLines = (items) => [...items].map((item) => `${item}
`).join("");
    BATCH = ["cat-file", "--batch"];
    readObjects = async (git, names) => names.length === 0 ? [] : parseBatch(await git.run(BATCH, { input: asLines(names) }));
  }
});

// src/project/schema.ts
function requiredAttribute(block2, name) {
  const attribute = attributeNamed(block2, name);
  if (!attribute) throw new ConfigError(`This ${block2.type} block has no ${name}. Add it.`, block2);
  return attribute;
}
function onlyLabel(block2) {
  const [label] = block2.labels;
  if (label !== void 0 && block2.labels.length === 1) return label;
  throw new ConfigError(`This block takes one label: ${block2.type} "name" { \u2026 }.`, block2);
}
function checkTopLevel({ attributes: [attribute], blocks: blocks2 }, warn) {
  if (attribute)
    throw new ConfigError(`${quote(attribute.name)} is outside any block. Move it into one.`, attribute);
  for (const block2 of blocks2) {
    if (block2.type === "input" || block2.type === "output") {
      onlyLabel(block2);
      requiredAttribute(block2, "backend");
      requiredAttribute(block2, "value");
      if (block2.type === "input") requiredAttribute(block2, "from_stack_id");
    } else if (!BLOCK_TYPES.has(block2.type)) {
      if (/^stacks?$/i.test(block2.type))
        throw new ConfigError(`Write ${quote(block2.type)} as "stack".`, block2);
      warn(`The block ${quote(block2.type)} is unknown, and ignored. Check its spelling.`, block2);
    }
  }
}
function importSource(block2) {
  const { expression: expression2 } = requiredAttribute(block2, "source");
  if (block2.labels.length > 0 || block2.blocks.length > 0 || block2.attributes.length > 1) {
    throw new ConfigError("An import block holds a source and nothing else. Remove the rest.", block2);
  }
  if (expression2.kind === "literal" && typeof expression2.value === "string") return expression2.value;
  throw new ConfigError(
    "An import's source is a plain string. Remove its variables and functions.",
    expression2
  );
}
function mergeAttributes(merged2, attributes2) {
  for (const attribute of attributes2) {
    const earlier = merged2.get(attribute.name);
    if (earlier && parentPath(earlier.source.path) === parentPath(attribute.source.path)) {
      const message = `${quote(attribute.name)} is already set at ${formatLocation(earlier)}. Remove one of them.`;
      throw new ConfigError(message, attribute);
    }
    merged2.set(attribute.name, attribute);
  }
}
var BLOCK_TYPES;
var init_schema = __esm({
  "src/project/schema.ts"() {
    "use strict";
    init_paths();
    init_problem();
    init_tree();
    BLOCK_TYPES = /* @__PURE__ */ new Set([
      "terramate",
      "stack",
      "import",
      "globals",
      "input",
      "output",
      "sharing_backend",
      "generate_hcl",
      "generate_file",
      "assert",
      "script",
      "vendor",
      "define",
      "bundle",
      "component",
      "environment",
      "scaffold"
    ]);
  }
});

// src/project/configuration.ts
var import_promises, SKIP_FILE, isTerramateFile, isYamlInstance, DIRECTORIES_PER_TURN, Configuration;
var init_configuration = __esm({
  "src/project/configuration.ts"() {
    "use strict";
    import_promises = require("node:timers/promises");
    init_glob();
    init_limits();
    init_memo();
    init_order();
    init_paths();
    init_problem();
    init_parse();
    init_schema();
    SKIP_FILE = ".tmskip";
    isTerramateFile = (name) => (name.endsWith(".tm.hcl") || name.endsWith(".tm")) && !name.startsWith(".");
    isYamlInstance = (name) => name.endsWith(".tm.yml") || name.endsWith(".tm.yaml");
    DIRECTORIES_PER_TURN = 128;
    Configuration = class {
      constructor(tree2, warn) {
        this.tree = tree2;
        this.warn = warn;
      }
      tree;
      warn;
      directories = /* @__PURE__ */ new Map();
      parsed = /* @__PURE__ */ new Map();
      matches = /* @__PURE__ */ new Map();
      /** Any directory, even a skipped one. One that does not exist is empty. */
      directory(path) {
        let directory = this.directories.get(path);
        if (!directory) this.directories.set(path, directory = this.load(path));
        return directory;
      }
      /** Whether discovery passes `path` over, for a dot directory, a symlink or a `.tmskip` at or above it. */
      isSkipped(path) {
        if (path === ROOT) return false;
        return lineage(path).reverse().some(
          (above) => baseName(above).startsWith(".") || this.tree.list(parentPath(above)).get(baseName(above)) === "symlink" || this.tree.list(above).has(SKIP_FILE)
        );
      }
      async discover() {
        const directories = [];
        const yamlFiles = [];
        const queue = [ROOT];
        let visited = 0;
        for (const path of queue) {
          if (++visited % DIRECTORIES_PER_TURN === 0) await (0, import_promises.setImmediate)();
          const listing = this.tree.list(path);
          const skipped = listing.has(SKIP_FILE);
          listing.forEach((kind, name) => {
            if (kind !== "directory") {
              if (isYamlInstance(name)) yamlFiles.push(childPath(path, name));
            } else if (!skipped && !name.startsWith(".")) {
              queue.push(childPath(path, name));
            }
          });
          if (skipped && path !== ROOT) continue;
          const directory = this.directory(path);
          if (directory.files.length > 0) directories.push(directory);
        }
        return { directories, yamlFiles: sorted(yamlFiles) };
      }
      load(path) {
        const names = [];
        this.tree.list(path).forEach((kind, name) => {
          if (kind !== "directory" && isTerramateFile(name)) names.push(name);
        });
        const own = sorted(names).map((name) => childPath(path, name));
        const imported = /* @__PURE__ */ new Set();
        this.addImports(own, imported, []);
        const files = imported.size > 0 ? [...imported, ...own] : own;
        const blocks2 = [];
        for (const file of files) for (const block2 of this.blocksOf(file)) blocks2.push(block2);
        return { path, blocks: blocks2, files };
      }
      blocksOf(file) {
        let blocks2 = this.parsed.get(file);
        if (!blocks2) {
          const body = at({ file }, () => parseFile({ path: file, text: this.tree.readText(file) }));
          checkTopLevel(body, this.warn);
          this.parsed.set(file, blocks2 = body.blocks);
        }
        return blocks2;
      }
      /** Adds what `files` import, each file after its own imports. `chain` is the imports that led here. */
      addImports(files, imported, chain) {
        let direct;
        for (const importer of files) {
          for (const block2 of this.blocksOf(importer)) {
            if (block2.type !== "import") continue;
            direct ??= /* @__PURE__ */ new Set();
            for (const file of at(block2, () => this.importedBy(block2))) {
              if (direct.has(file))
                throw new ConfigError(`${quote(file)} is imported twice. Remove one import.`, block2);
              direct.add(file);
              if (imported.has(file)) continue;
              const path = [...chain, importer];
              if (path.includes(file)) {
                const cycle = [...path.slice(path.indexOf(file)), file].join(" \u2192 ");
                throw new ConfigError(`Imports form a cycle: ${cycle}. Remove one of them.`, block2);
              }
              if (path.length > LIMITS.nesting.most) throw new LimitProblem("This import", LIMITS.nesting, block2);
              this.addImports([file], imported, path);
              imported.add(file);
            }
          }
        }
      }
      importedBy(block2) {
        const written = importSource(block2);
        const here = parentPath(block2.source.path);
        const pattern = resolvePath(here, written);
        if (!pattern)
          throw new ConfigError(`The import ${quote(written)} is outside the project. Move the file into it.`);
        const files = cached(this.matches, pattern, () => this.importable(pattern, written));
        const inherited = files.find((file) => isWithin(here, parentPath(file)));
        if (!inherited) return files;
        throw new ConfigError(
          `${quote(inherited)} is in this directory or above it. Move it elsewhere, or do not import it.`
        );
      }
      importable(pattern, written) {
        const files = expandGoGlob(this.tree, pattern);
        if (files.length === 0)
          throw new ConfigError(`The import ${quote(written)} matches no file. Correct its source.`);
        for (const file of files) {
          if (this.tree.resolve(file).kind === "directory") {
            throw new ConfigError(
              `The import ${quote(written)} matches the directory ${quote(file)}. Name files only.`
            );
          }
          if (this.blocksOf(file).some(({ type }) => type === "stack")) {
            throw new ConfigError(
              `${quote(file)} has a stack block, which cannot be imported. Move the block out of it.`
            );
          }
        }
        return files;
      }
    };
  }
});

// src/hcl/scope.ts
var withVariable;
var init_scope = __esm({
  "src/hcl/scope.ts"() {
    "use strict";
    withVariable = (scope, name, value) => ({
      ...scope,
      variable: (wanted) => wanted === name ? value : scope.variable(wanted)
    });
  }
});

// src/project/map-block.ts
function iteratorName(block2) {
  const iterator = attributeNamed(block2, "iterator");
  if (!iterator) return "element";
  if (iterator.expression.kind === "variable") return iterator.expression.name;
  throw new ConfigError("An iterator is a bare name, as in iterator = item.", iterator);
}
function entryValue(block2, scope) {
  const nested = block2.blocks.find(({ type }) => type === "value");
  if (!nested) return evaluate(requiredAttribute(block2, "value").expression, scope);
  const entries = /* @__PURE__ */ new Map();
  for (const { name, expression: expression2 } of nested.attributes) entries.set(name, evaluate(expression2, scope));
  for (const inner of nested.blocks) entries.set(onlyLabel(inner), evaluateMapBlock(inner, scope));
  return object(entries);
}
function evaluateMapBlock(block2, scope) {
  const build = () => {
    const iterator = iteratorName(block2);
    const key2 = requiredAttribute(block2, "key");
    const entries = /* @__PURE__ */ new Map();
    for (const [, item] of elementsOf(evaluate(requiredAttribute(block2, "for_each").expression, scope))) {
      scope.budget.spend(4);
      const name = readString(key2, withVariable(scope, iterator, record({ new: item })));
      const element = record({ new: item, old: entries.get(name) });
      entries.set(name, entryValue(block2, withVariable(scope, iterator, element)));
    }
    return object(entries);
  };
  return at(block2, () => scope.budget.within(build));
}
var init_map_block = __esm({
  "src/project/map-block.ts"() {
    "use strict";
    init_problem();
    init_access();
    init_evaluate();
    init_scope();
    init_tree();
    init_values();
    init_fields();
    init_schema();
  }
});

// src/project/model.ts
var RELATIONS, LIST_FIELDS;
var init_model = __esm({
  "src/project/model.ts"() {
    "use strict";
    RELATIONS = ["before", "after", "wants", "wanted_by"];
    LIST_FIELDS = ["tags", ...RELATIONS, "watch"];
  }
});

// src/project/bundles/addresses.ts
function splitQuery(url) {
  const mark = url.indexOf("?");
  return mark < 0 ? [url, ""] : [url.slice(0, mark), url.slice(mark)];
}
function remoteAddress(source) {
  const [whole, query] = splitQuery(source);
  const getter = /^[a-z\d]+::/i.exec(whole)?.[0] ?? "";
  const divider = whole.indexOf("//", whole.includes("://") ? whole.indexOf("://") + 3 : 0);
  const location = whole.slice(getter.length, divider < 0 ? void 0 : divider);
  const path = divider < 0 ? "" : whole.slice(divider + 2);
  const [, repository, below2 = ""] = SHORTHAND.exec(location) ?? [];
  if (repository) {
    const remote = `${getter || "git::"}https://${repository}.git${query}`;
    return { remote, path: below2 ? import_node_path10.posix.join(below2, path) : path };
  }
  const [, host, name] = SCP_LIKE.exec(location) ?? [];
  if (!host) return { remote: getter + location + query, path };
  const parameters = new URLSearchParams(query);
  parameters.sort();
  return {
    remote: `${getter || "git::"}ssh://git@${host}/${name}${query && `?${parameters.toString()}`}`,
    path
  };
}
function resolveAddress(source, base) {
  if (!source.startsWith("/") && !source.startsWith(".")) return remoteAddress(source);
  const { remote } = base;
  if (remote !== void 0) {
    return { remote, path: (source.startsWith("/") ? source : import_node_path10.posix.join(ROOT, base.path, source)).slice(1) };
  }
  const path = resolvePath(base.path, source);
  if (path) return { remote, path };
  throw new ConfigError(
    `The source ${quoteSource(source)} is outside the project. Move the definition into it.`
  );
}
var import_node_path10, SHORTHAND, SCP_LIKE, withoutCredentials, quoteSource;
var init_addresses = __esm({
  "src/project/bundles/addresses.ts"() {
    "use strict";
    import_node_path10 = require("node:path");
    init_paths();
    init_problem();
    SHORTHAND = /^((?:github\.com|gitlab\.com|bitbucket\.org)\/[^/]+\/[^/]+?)(?:\.git)?(?:\/(.*))?$/s;
    SCP_LIKE = /^git@([^:/]+):\/?(.+)$/s;
    withoutCredentials = (text2) => text2.replace(/^((?:\w+::)?(?:\w+:\/\/)?)[^\s/@:]*:(?!\/\/|:|\d+\/)\S*@/, "$1***@").replace(/(?<=:\/\/)(?!git@)[^\s/]*@/g, "***@").replace(/(?<=[?&])(?!ref=|depth=)([\w-]+=)[^\s&]*/g, "$1***");
    quoteSource = (source) => quote(withoutCredentials(source));
  }
});

// src/project/bundles/snapshot.ts
async function readSnapshot(git, tree2) {
  const entries = await listFiles(git, tree2);
  const wanted = entries.filter(
    ({ path, mode }) => mode === SYMLINK_MODE || isRegularMode(mode) && /\.(hcl|tm)$/.test(path)
  );
  const ids = wanted.map(({ id }) => id);
  const sizes = await git.run(["cat-file", "--batch-check=%(objectsize)"], { input: asLines(ids) });
  if (linesOf(sizes.toString()).reduce((sum2, size) => sum2 + Number(size), 0) > LIMITS.fetchedFiles.most) {
    throw new LimitProblem("This source", LIMITS.fetchedFiles);
  }
  const objects = await readObjects(git, ids);
  const contents = new Map(wanted.map(({ path }, index2) => [path, objects[index2]?.content]));
  const contentOf = (path) => {
    const content = contents.get(path);
    if (content) return content;
    throw new ConfigError(`${quote(path)} is not read from a remote source. End its name in .hcl.`);
  };
  const listings = listingsOf(entries);
  return {
    list: (directory) => listings.get(directory) ?? /* @__PURE__ */ new Map(),
    read: (file, most) => contentOf(file).subarray(0, most),
    readLink: (link) => contentOf(link).toString()
  };
}
var init_snapshot = __esm({
  "src/project/bundles/snapshot.ts"() {
    "use strict";
    init_limits();
    init_problem();
    init_text();
    init_objects();
  }
});

// src/project/bundles/fetch.ts
async function download(git, url, ref, directory) {
  const abbreviated = ABBREVIATED.test(ref);
  const refspecs = abbreviated ? ["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"] : [`${ref}:${FETCHED}`];
  const config = [
    [`remote.${REMOTE}.url`, url],
    ...refspecs.map((refspec) => [`remote.${REMOTE}.fetch`, `+${refspec}`]),
    ["protocol.allow", "never"],
    ["protocol.https.allow", "always"],
    ["protocol.ssh.allow", "always"],
    ["core.hooksPath", (0, import_node_path11.join)(directory, "no-hooks")]
  ];
  await git.run(["init", "--quiet", "--bare", "--template="], { config });
  const depth = abbreviated ? [] : ["--depth=1"];
  const args = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...depth, REMOTE];
  const { code: code2, stderr } = await git.attempt(args, { config });
  return code2 === 0 ? void 0 : stderr;
}
async function fetchTree(remote, url, ref, host) {
  host.info(`Fetching ${quoteSource(remote)}`);
  const directory = await (0, import_promises2.mkdtemp)((0, import_node_path11.join)((0, import_node_os.tmpdir)(), "terramate-source-"));
  try {
    const inherited = Object.entries(host.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
    const git = new Git(directory, { ...Object.fromEntries(inherited), GIT_DIR: directory });
    const failure = await download(git, url, ref, directory);
    const revision = `${ABBREVIATED.test(ref) ? ref : FETCHED}^{tree}`;
    if (failure === void 0 && (await git.attempt(["rev-parse", "--verify", revision])).code === 0) {
      return new FileTree(await readSnapshot(git, revision), directory);
    }
    const [cause = `no commit is named ${ref}`] = linesOf(withoutCredentials(failure ?? ""));
    const remedy = `Check its URL and ref, give git access to it, or ${INSTEAD}.`;
    throw new ConfigError(`Cannot fetch ${quoteSource(remote)}: ${quote(cause)}. ${remedy}`);
  } finally {
    await (0, import_promises2.rm)(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}
function fetchSource(remote, host) {
  const [location, query] = splitQuery(remote);
  const url = FETCHABLE.exec(location)?.[1];
  if (!url) {
    const forms = "Write it as git::https://\u2026, git::ssh://\u2026 or, in the project, /path";
    throw new ConfigError(
      `${quoteSource(remote)} is no git source over HTTPS or SSH. ${forms}; or ${INSTEAD}.`
    );
  }
  const ref = new URLSearchParams(query).get("ref") || "HEAD";
  if (!REF.test(ref)) {
    throw new ConfigError(`The ref of ${quoteSource(remote)} is not valid. Name a branch, a tag or a commit.`);
  }
  const fetched = cached(runs, host.info, () => /* @__PURE__ */ new Map());
  return cached(fetched, `${ref} ${url}`, () => {
    if (fetched.size >= LIMITS.fetches.most) throw new LimitProblem("This project", LIMITS.fetches);
    return fetchTree(remote, url, ref, host);
  });
}
var import_promises2, import_node_os, import_node_path11, FETCHABLE, REF, ABBREVIATED, REMOTE, FETCHED, REPOSITORY_VARIABLES, INSTEAD, runs;
var init_fetch = __esm({
  "src/project/bundles/fetch.ts"() {
    "use strict";
    import_promises2 = require("node:fs/promises");
    import_node_os = require("node:os");
    import_node_path11 = require("node:path");
    init_file_tree();
    init_limits();
    init_memo();
    init_problem();
    init_text();
    init_git();
    init_addresses();
    init_snapshot();
    FETCHABLE = new RegExp("^git::((?:https|ssh):\\/\\/(?!-)(?:[^\\s/@]*@)?(?:\\w[\\w.-]*|\\[[\\da-f:]+\\])(?::\\d+)?\\/\\P{Control}*)$", "u");
    REF = /^(?![-+])[^\s\p{Control}:*?[\\~^]+$/u;
    ABBREVIATED = /^[\da-f]{4,39}$/i;
    REMOTE = "terramate-source";
    FETCHED = "refs/fetched";
    REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|COMMON_DIR|OBJECT_DIRECTORY|INDEX_FILE|SHALLOW_FILE|NAMESPACE)$/;
    INSTEAD = 'run "terramate list" in an earlier step, so that Terramate downloads it';
    runs = /* @__PURE__ */ new WeakMap();
  }
});

// src/project/bundles/merged-block.ts
function mergeBlocks(blocks2, type, shape, warn) {
  let file;
  for (const block2 of blocks2) {
    if (block2.type !== type) continue;
    file ??= new MergedBlock("a file", { blocks: { [type]: shape } }, block2);
    file.add([type, ...block2.labels], block2, warn);
  }
  return file?.all(type) ?? NONE2;
}
var NONE2, MergedBlock;
var init_merged_block = __esm({
  "src/project/bundles/merged-block.ts"() {
    "use strict";
    init_memo();
    init_problem();
    init_schema();
    NONE2 = /* @__PURE__ */ new Map();
    MergedBlock = class _MergedBlock {
      constructor(type, shape, block2) {
        this.type = type;
        this.shape = shape;
        this.block = block2;
      }
      type;
      shape;
      block;
      attributes = /* @__PURE__ */ new Map();
      children;
      /** The nested blocks of a type, by their last label. */
      all(type) {
        return this.children?.get(type) ?? NONE2;
      }
      /** The nested block of a type that takes no label. */
      one(type) {
        return this.all(type).get("");
      }
      required(name) {
        const attribute = this.attributes.get(name);
        if (!attribute) throw new ConfigError(`This ${this.type} block has no ${name}. Add it.`, this.block);
        return attribute;
      }
      /** `words` lead from this block to the one whose content `block` holds. */
      add(words, block2, warn) {
        if (this.shape.opaque) return;
        const [type] = words;
        if (type === void 0) return this.addContent(block2, warn);
        const { blocks: blocks2 = {} } = this.shape;
        const shape = Object.hasOwn(blocks2, type) ? blocks2[type] : void 0;
        if (!shape) throw new ConfigError(this.unknown("block", type, Object.keys(blocks2)), block2);
        const { labels = 0 } = shape;
        if (words.length <= labels)
          throw new ConfigError(`This ${type} block lacks a label. Add its name.`, block2);
        this.children ??= /* @__PURE__ */ new Map();
        const named = cached(this.children, type, () => /* @__PURE__ */ new Map());
        const child2 = cached(
          named,
          labels > 0 ? words[labels] ?? "" : "",
          () => new _MergedBlock(type, shape, block2)
        );
        child2.add(words.slice(labels + 1), block2, warn);
      }
      addContent(block2, warn) {
        const { attributes: known = [], tolerant } = this.shape;
        for (const attribute of block2.attributes) {
          if (known === "any" || known.includes(attribute.name)) continue;
          const message = this.unknown("attribute", attribute.name, known);
          if (tolerant || block2.labels.length === 4) warn(message, attribute);
          else throw new ConfigError(message, attribute);
        }
        mergeAttributes(this.attributes, block2.attributes);
        for (const nested of block2.blocks) this.add([nested.type, ...nested.labels], nested, warn);
      }
      unknown(what, name, known) {
        const remedy = known.length > 0 ? `Use one of ${known.join(", ")}.` : "Remove it.";
        return `The ${what} ${quote(name)} is unknown in ${this.type}. ${remedy}`;
      }
    };
  }
});

// src/project/bundles/package-cache.ts
function userDirectory(env) {
  const windows = process.platform === "win32";
  const home = windows ? env.APPDATA : env.HOME;
  const path = env.TM_CLI_CONFIG_FILE || home && (0, import_node_path12.join)(home, windows ? "terramate.rc" : ".terramaterc");
  if (path && (0, import_node_fs7.existsSync)(path)) {
    const settings = parseFile({ path, text: decodeText((0, import_node_fs7.readFileSync)(path)) });
    const chosen2 = attributeNamed(settings, "user_terramate_dir")?.expression;
    if (chosen2?.kind === "literal" && chosen2.value) return String(chosen2.value);
  }
  return home && (0, import_node_path12.join)(home, ".terramate.d");
}
function cachedPackage(remote, env) {
  const user = userDirectory(env);
  const directory = user && (0, import_node_path12.resolve)(user, "package_cache", md5(remote));
  return directory && (0, import_node_fs7.existsSync)(directory) ? directory : void 0;
}
var import_node_fs7, import_node_path12, md5, installedPath;
var init_package_cache = __esm({
  "src/project/bundles/package-cache.ts"() {
    "use strict";
    import_node_fs7 = require("node:fs");
    import_node_path12 = require("node:path");
    init_text();
    init_bytes();
    init_parse();
    init_tree();
    md5 = (text2) => digest("md5", text2).toString("hex");
    installedPath = ({ remote, path }, kind) => (
      // The word is part of what Terramate hashes.
      remote === void 0 ? path : `/.terramate/${kind}s/${md5(`${remote}${path}TODO`)}`
    );
  }
});

// src/project/bundles/places.ts
function translatePlaces(source, translate) {
  translations.set(source, translate);
}
function realPlace(where) {
  const translate = "source" in where ? translations.get(where.source) : void 0;
  return translate ? translate(locate(where)) : where;
}
function blame(error2, subject, where) {
  if (!(error2 instanceof Problem)) return error2;
  return wrapError(error2, {
    message: `${subject()}: ${error2.message}`,
    where: realPlace(error2.where ?? where)
  });
}
var translations;
var init_places = __esm({
  "src/project/bundles/places.ts"() {
    "use strict";
    init_problem();
    translations = /* @__PURE__ */ new WeakMap();
  }
});

// src/project/bundles/shapes.ts
var OPAQUE, INPUTS, BUNDLE, COMPONENT, METADATA, TYPED, DEPRECATED, DEFINE;
var init_shapes = __esm({
  "src/project/bundles/shapes.ts"() {
    "use strict";
    init_model();
    OPAQUE = { opaque: true };
    INPUTS = { attributes: "any" };
    BUNDLE = {
      labels: 1,
      attributes: ["source", "uuid", "inputs"],
      blocks: { inputs: INPUTS, environment: { labels: 1, attributes: ["source"], blocks: { inputs: INPUTS } } }
    };
    COMPONENT = {
      labels: 1,
      attributes: ["source", "condition", "environment", "inputs"],
      blocks: { inputs: OPAQUE }
    };
    METADATA = {
      attributes: ["class", "name", "version", "description", "technologies"],
      tolerant: true
    };
    TYPED = {
      labels: 1,
      tolerant: true,
      blocks: {
        prompt: OPAQUE,
        attribute: {
          labels: 1,
          attributes: ["type", "default", "required", "description"],
          tolerant: true,
          blocks: { prompt: OPAQUE }
        }
      }
    };
    DEPRECATED = ["prompt", "options", "multiline", "multiselect", "required_for_scaffold"];
    DEFINE = {
      blocks: {
        bundle: {
          attributes: ["alias"],
          blocks: {
            metadata: METADATA,
            input: { ...TYPED, attributes: ["type", "default", "description", "immutable", ...DEPRECATED] },
            export: { labels: 1, attributes: ["value", "description"], tolerant: true },
            lets: { attributes: "any", blocks: { map: { labels: 1, opaque: true } } },
            environments: { attributes: ["required"] },
            uses: { labels: 2, attributes: ["source"] },
            scaffolding: OPAQUE,
            stack: {
              labels: 1,
              attributes: ["condition"],
              blocks: {
                metadata: { attributes: ["path", "name", "description", ...LIST_FIELDS] },
                component: COMPONENT
              }
            }
          }
        },
        component: { blocks: { metadata: METADATA, input: OPAQUE, uses: OPAQUE } },
        schema: { ...TYPED, attributes: ["type", "description"] }
      }
    };
  }
});

// src/project/bundles/catalog.ts
function generatedBy({ path, blocks: blocks2 }, tree2) {
  const hcl = [...tree2.list(path).keys()].flatMap(
    (name) => name.endsWith(TMGEN) ? name.slice(0, -TMGEN.length) : []
  );
  const files = [];
  for (const block2 of blocks2) {
    const context = attributeNamed(block2, "context")?.expression;
    if (context?.kind === "variable" && context.name === "root") continue;
    if (block2.type === "generate_hcl") hcl.push(...block2.labels);
    if (block2.type === "generate_file") files.push(...block2.labels);
  }
  return { hcl, files };
}
var TMGEN, inRemote, Catalog, copyOf;
var init_catalog = __esm({
  "src/project/bundles/catalog.ts"() {
    "use strict";
    init_disk();
    init_memo();
    init_paths();
    init_problem();
    init_tree();
    init_configuration();
    init_addresses();
    init_fetch();
    init_merged_block();
    init_package_cache();
    init_places();
    init_shapes();
    TMGEN = ".tmgen";
    inRemote = (remote, inside2) => ({
      ...inside2,
      file: `${withoutCredentials(splitQuery(remote)[0])}/${inside2.file}`
    });
    Catalog = class {
      constructor(project, host) {
        this.project = project;
        this.host = host;
      }
      project;
      host;
      packages = /* @__PURE__ */ new Map();
      remotes = /* @__PURE__ */ new Map();
      /** A remote source is the project's copy, or else in Terramate's cache, or else fetched. */
      async open(address2, kind) {
        const key2 = `${kind}\0${address2.remote}\0${address2.path}`;
        try {
          return await cached(this.packages, key2, () => this.load(address2, kind));
        } catch (error2) {
          throw error2 instanceof Problem ? copyOf(error2) : error2;
        }
      }
      async load(address2, kind) {
        const { project } = this;
        const { remote } = address2;
        const installed = project.tree.resolve(installedPath(address2, kind));
        if (remote === void 0 || installed.kind === "directory") {
          const path2 = installed.links.length > 0 ? installedPath(address2, kind) : installed.path;
          const found = this.read(project, path2, address2, kind, this.host.warn);
          const own = path2 === ROOT ? [] : [.../* @__PURE__ */ new Set([path2, installed.path, ...installed.links])];
          const imported = project.directory(path2).files.filter((file) => path2 === ROOT || !isWithin(file, path2));
          return { ...found, origins: [...own, ...imported] };
        }
        const path = resolvePath(ROOT, address2.path);
        if (!path)
          throw new ConfigError(`${quote(address2.path)} is outside ${quoteSource(remote)}. Correct the source.`);
        const configuration2 = await cached(this.remotes, remote, () => this.download(remote));
        try {
          const found = this.read(configuration2, path, address2, kind, this.warnOf(remote));
          for (const { source } of configuration2.directory(path).blocks) {
            translatePlaces(source, (inside2) => inRemote(remote, inside2));
          }
          return { ...found, origins: [] };
        } catch (error2) {
          if (error2 instanceof Problem && error2.where)
            throw wrapError(error2, { where: inRemote(remote, locate(error2.where)) });
          throw error2;
        }
      }
      read(from, path, address2, kind, warn) {
        const directory = from.directory(path);
        const blocks2 = mergeBlocks(directory.blocks, "define", DEFINE, warn).get("")?.all(kind);
        if (blocks2?.size) return { address: address2, blocks: blocks2, generated: generatedBy(directory, from.tree) };
        const source = address2.remote === void 0 ? quote(path) : `${quote(address2.path)} in ${quoteSource(address2.remote)}`;
        const fault = from.tree.resolve(path).kind === "directory" ? `defines no ${kind}` : "is no directory";
        throw new ConfigError(
          `The source ${source} ${fault}. Name a directory that holds a define ${kind} block.`
        );
      }
      async download(remote) {
        const directory = cachedPackage(remote, this.host.env);
        const tree2 = directory ? diskTree(directory) : await fetchSource(remote, this.host);
        return new Configuration(tree2, this.warnOf(remote));
      }
      warnOf(remote) {
        return (message, where) => this.host.warn(message, where && inRemote(remote, locate(where)));
      }
    };
    copyOf = (problem) => Object.setPrototypeOf(
      new ConfigError(problem.message, problem.where),
      Object.getPrototypeOf(problem)
    );
  }
});

// src/project/bundles/attributes.ts
function readBoolean(attribute, scope, absent) {
  if (!attribute) return absent;
  const value = evaluate(attribute.expression, scope);
  if (typeof value === "boolean") return value;
  throw new ConfigError(`${attribute.name} must be true or false, but is ${describe(value)}.`, attribute);
}
function readOptionalString(attribute, scope) {
  if (!attribute) return "";
  const value = evaluate(attribute.expression, scope) ?? "";
  return typeof value === "string" ? value : readString(attribute, scope);
}
var readDefinition;
var init_attributes = __esm({
  "src/project/bundles/attributes.ts"() {
    "use strict";
    init_problem();
    init_evaluate();
    init_values();
    init_fields();
    readDefinition = (metadata, scope) => ({
      class: readString(metadata.required("class"), scope),
      name: readString(metadata.required("name"), scope),
      version: readString(metadata.required("version"), scope),
      description: readOptionalString(metadata.attributes.get("description"), scope)
    });
  }
});

// src/project/bundles/environments.ts
function readEnvironments(root, scope) {
  const environments = /* @__PURE__ */ new Map();
  for (const block2 of root.blocks) {
    if (block2.type !== "environment") continue;
    const id = readString(requiredAttribute(block2, "id"), scope);
    const name = readString(requiredAttribute(block2, "name"), scope);
    const description = readOptionalString(attributeNamed(block2, "description"), scope);
    const earlier = readOptionalString(attributeNamed(block2, "promote_from"), scope);
    if (environments.has(id)) {
      throw new ConfigError(`The environment ${quote(id)} is declared twice. Remove one.`, block2);
    }
    if (earlier && !environments.has(earlier)) {
      throw new ConfigError(
        `promote_from names ${quote(earlier)}. Declare that environment before this one.`,
        block2
      );
    }
    environments.set(id, record({ available: true, id, name, description, promote_from: earlier }));
  }
  return environments;
}
function environmentOf({ environment }, required, all) {
  if (!environment && !required) return NO_ENVIRONMENT;
  if (environment && !required) {
    const remedy2 = "Remove them, or add environments { required = true } to the definition.";
    throw new ConfigError(`Its definition takes no environments. ${remedy2}`, environment.where);
  }
  const found = environment && all.get(environment.id);
  if (found) return found;
  const cause = environment ? "This environment is not declared." : "Its definition requires an environment.";
  const declare = "an environment block in the project's root";
  const remedy = all.size > 0 ? `Name one of ${listSome([...all.keys()].map(quote))}, or add ${declare}.` : `Add ${declare}.`;
  throw new ConfigError(`${cause} ${remedy}`, environment?.where);
}
var NO_ENVIRONMENT;
var init_environments = __esm({
  "src/project/bundles/environments.ts"() {
    "use strict";
    init_problem();
    init_tree();
    init_values();
    init_fields();
    init_schema();
    init_attributes();
    NO_ENVIRONMENT = record({ available: false });
  }
});

// src/project/bundles/instances.ts
function describeInstance({
  template,
  environment
}) {
  const within = environment ? `, environment ${quote(environment.id)}` : "";
  return `Bundle ${quote(template.name)} (${formatLocation(template.where)}${within})`;
}
function instanceOf(template, environment) {
  const source = environment?.source ?? template.source;
  if (!source) {
    throw new ConfigError(
      `${describeInstance({ template, environment })} has no source. Add one.`,
      template.where
    );
  }
  const { inputBlock } = environment ?? template;
  return { template, workdir: parentPath(template.where.source.path), source, inputBlock, environment };
}
function fanOut(templates) {
  const named = /* @__PURE__ */ new Map();
  const instances = templates.flatMap((template) => {
    const { directory, name, environments, where } = template;
    const first = cached(named, `${directory}\0${name}`, () => template);
    if (first !== template) {
      const other = formatLocation(first.where);
      throw new ConfigError(`The bundle at ${other} is also named ${quote(name)}. Rename one of them.`, where);
    }
    return environments.length > 0 ? environments.map((environment) => instanceOf(template, environment)) : instanceOf(template, void 0);
  });
  return instances.sort(
    (a, b) => bytewise(a.workdir, b.workdir) || bytewise(a.template.name, b.template.name) || bytewise(a.environment?.id ?? "", b.environment?.id ?? "")
  );
}
function filesOf({ template, source, inputBlock }) {
  const places = [template.where, source, template.uuid, template.inputs, ...inputBlock?.values() ?? []];
  return [...new Set(places.flatMap((place) => place?.source.path ?? []))];
}
var overridesOf, readTemplates;
var init_instances = __esm({
  "src/project/bundles/instances.ts"() {
    "use strict";
    init_memo();
    init_order();
    init_paths();
    init_problem();
    init_merged_block();
    init_shapes();
    overridesOf = (block2) => ({
      source: block2.attributes.get("source"),
      inputBlock: block2.one("inputs")?.attributes
    });
    readTemplates = ({ path, blocks: blocks2 }, warn) => [...mergeBlocks(blocks2, "bundle", BUNDLE, warn)].map(([name, bundle]) => ({
      name,
      where: bundle.block,
      directory: path,
      uuid: bundle.attributes.get("uuid"),
      inputs: bundle.attributes.get("inputs"),
      environments: [...bundle.all("environment")].map(([id, entry]) => ({
        id,
        where: entry.block,
        ...overridesOf(entry)
      })),
      ...overridesOf(bundle)
    }));
  }
});

// src/project/bundles/uuid.ts
var DASHED, PLAIN, parseUuid;
var init_uuid = __esm({
  "src/project/bundles/uuid.ts"() {
    "use strict";
    DASHED = /^(?:urn:uuid:|\{)?([\da-f]{8})-([\da-f]{4})-([\da-f]{4})-([\da-f]{4})-([\da-f]{12})\}?$/i;
    PLAIN = /^([\da-f]{8})([\da-f]{4})([\da-f]{4})([\da-f]{4})([\da-f]{12})$/i;
    parseUuid = (text2) => (DASHED.exec(text2) ?? PLAIN.exec(text2))?.slice(1).join("-").toLowerCase();
  }
});

// src/project/bundles/opening.ts
function readUuid(attribute, scope) {
  const written = readString(attribute, scope);
  const uuid = parseUuid(written);
  if (uuid) return uuid;
  throw new ConfigError(
    `${quote(written)} is no valid uuid. Write 32 hexadecimal digits, as 8-4-4-4-12.`,
    attribute
  );
}
var AT_ONCE, addressOf, Opener;
var init_opening = __esm({
  "src/project/bundles/opening.ts"() {
    "use strict";
    init_paths();
    init_problem();
    init_fields();
    init_addresses();
    init_attributes();
    init_environments();
    init_instances();
    init_places();
    init_uuid();
    AT_ONCE = 8;
    addressOf = ({ source }) => ({
      remote: void 0,
      path: parentPath(source.path)
    });
    Opener = class {
      constructor(catalog, environments) {
        this.catalog = catalog;
        this.environments = environments;
      }
      catalog;
      environments;
      /** A few at a time, so that their fetches overlap. A failure leaves none of them running. */
      async openAll(instances, scopeOf) {
        const opened = [];
        while (opened.length < instances.length) {
          const some = instances.slice(opened.length, opened.length + AT_ONCE);
          const opening = some.map((instance2) => this.open(instance2, scopeOf(instance2.template.directory)));
          await Promise.allSettled(opening);
          for (const one of opening) opened.push(await one);
        }
        return opened;
      }
      async open(instance2, scope) {
        const { template } = instance2;
        let asked = instance2.source;
        const load = (source, base, kind) => this.catalog.open(resolveAddress(source, base), kind);
        try {
          const source = readString(asked, scope);
          const uuid = template.uuid ? readUuid(template.uuid, scope) : null;
          const { address: address2, blocks: blocks2, origins: local } = await load(source, addressOf(asked), "bundle");
          const [block2] = blocks2.values();
          const metadata = block2?.one("metadata");
          if (!block2 || !metadata) throw new ConfigError("Its definition has no metadata block. Add one.");
          const required = readBoolean(block2.one("environments")?.attributes.get("required"), scope, false);
          const environment = environmentOf(instance2, required, this.environments);
          const definition = readDefinition(metadata, scope);
          const schemas2 = /* @__PURE__ */ new Map();
          const origins = [...filesOf(instance2), ...local];
          for (const [namespace, uses] of block2.all("uses")) {
            const from = readString(asked = uses.required("source"), scope);
            const used = await load(from, from.startsWith("/") ? addressOf(instance2.source) : address2, "schema");
            schemas2.set(namespace, used.blocks);
            origins.push(...used.origins);
          }
          schemas2.set("input", block2.all("input"));
          return { instance: instance2, scope, source, address: address2, uuid, environment, block: block2, definition, schemas: schemas2, origins };
        } catch (error2) {
          throw blame(error2, () => describeInstance(instance2), asked);
        }
      }
    };
  }
});

// src/project/bundles/components.ts
var NO_DEFINITION, Components;
var init_components = __esm({
  "src/project/bundles/components.ts"() {
    "use strict";
    init_memo();
    init_order();
    init_problem();
    init_scope();
    init_fields();
    init_addresses();
    init_attributes();
    init_merged_block();
    init_opening();
    init_package_cache();
    init_places();
    init_shapes();
    NO_DEFINITION = { class: "", name: "", version: "", description: "" };
    Components = class {
      constructor(context, catalog, placements) {
        this.context = context;
        this.catalog = catalog;
        this.placements = placements;
      }
      context;
      catalog;
      placements;
      known = /* @__PURE__ */ new Map();
      warned = /* @__PURE__ */ new Set();
      async of(stacks) {
        const found = /* @__PURE__ */ new Map();
        for (const stack of stacks) {
          const components = await cached(this.known, stack, () => this.read(stack));
          if (components.length > 0) found.set(stack, components);
        }
        return found;
      }
      async read(stack) {
        const { configuration: configuration2, host } = this.context;
        const declared = /* @__PURE__ */ new Map();
        const { blocks: blocks2 } = configuration2.directory(stack.path);
        for (const [name, block2] of mergeBlocks(blocks2, "component", COMPONENT, host.warn)) {
          declared.set(name, { block: block2, owner: void 0 });
        }
        for (const { bundle, stack: own } of this.placements.get(stack.path) ?? []) {
          if (!own.enabled) continue;
          for (const [name, block2] of own.block.all("component"))
            cached(declared, name, () => ({ block: block2, owner: bundle }));
        }
        const components = [];
        for (const [name, one] of sortedBy(declared, ([name2]) => name2)) {
          const component = await this.evaluate(name, one, stack);
          if (component) components.push(component);
        }
        return components;
      }
      /** Undefined if its condition is false. */
      async evaluate(name, { block: block2, owner }, stack) {
        const { scopes } = this.context;
        const scope = owner ? withVariable(scopes.stack(stack), "bundle", owner.namespace) : scopes.stack(stack);
        const instance2 = { name, source: "", resolved_source: "" };
        const bundle = owner ? { class: owner.class, alias: owner.alias(), uuid: owner.uuid } : null;
        const origins = owner?.opened.origins ?? [block2.block.source.path];
        try {
          const attribute = block2.required("source");
          const source = readString(attribute, scope);
          instance2.source = withoutCredentials(source);
          const address2 = resolveAddress(source, owner?.opened.address ?? addressOf(attribute));
          instance2.resolved_source = installedPath(address2, "component");
          if (!readBoolean(block2.attributes.get("condition"), scope, true)) return void 0;
          const { blocks: blocks2, generated, origins: local } = await this.catalog.open(address2, "component");
          const metadata = blocks2.get("")?.one("metadata");
          return {
            instance: instance2,
            definition: metadata ? readDefinition(metadata, scopes.root()) : NO_DEFINITION,
            bundle,
            origins: [...origins, ...local],
            generates: [...generated.hcl.map((label) => `component_${name}_${label}`), ...generated.files]
          };
        } catch (error2) {
          if (!isRecoverable(error2)) throw error2;
          this.warn(name, stack, error2, block2);
          return { instance: instance2, definition: NO_DEFINITION, bundle, origins, generates: [] };
        }
      }
      /** Once for each cause, however many stacks it strikes. */
      warn(name, stack, { message, where }, { block: block2 }) {
        const key2 = `${block2.source.path}\0${block2.start}\0${message}`;
        if (isRepeat(this.warned, key2)) return;
        const subject = `The component ${quote(name)} of ${quote(stack.path)} is listed without its definition`;
        this.context.host.warn(`${subject}: ${message}`, realPlace(where ?? block2));
      }
    };
  }
});

// src/project/bundles/contributions.ts
function placementsOf(bundle, warn) {
  const placements = /* @__PURE__ */ new Map();
  const complain = (fault, { block: block2 }) => warn(`${describeInstance(bundle.opened.instance)}: ${fault}`, realPlace(block2.block));
  for (const stack of bundle.stacks) {
    const { path, enabled } = stack;
    if (path === void 0) {
      if (enabled) complain("This stack has no path, so it is not listed. Add one to its metadata.", stack);
      continue;
    }
    const earlier = placements.get(path)?.stack;
    if (!earlier || enabled && !earlier.enabled) placements.set(path, { path, bundle, stack });
    else if (enabled)
      complain(`An earlier stack has the path ${quote(path)} too, and wins. Change one.`, stack);
  }
  return placements.values();
}
function contributionOf({
  path,
  bundle,
  stack: { enabled, metadata }
}) {
  const { instance: instance2, source, uuid, definition, origins } = bundle.opened;
  const { name, where } = instance2.template;
  const environment = instance2.environment?.id ?? null;
  const described = { name, uuid, alias: bundle.alias(), source: withoutCredentials(source), environment };
  return { path, enabled, instance: described, definition, metadata, where, origins };
}
function withoutRepeats(placements) {
  if (placements.length < 2) return placements;
  const identity = (placement) => {
    const { instance: instance2, metadata, enabled } = contributionOf(placement);
    return JSON.stringify([placement.bundle.opened.instance.workdir, instance2, metadata, enabled]);
  };
  return [...Map.groupBy(placements, identity).values()].flatMap((same) => same.slice(0, 1));
}
function warnOfRivalNames(path, placements, project, warn) {
  if (placements.length < 2) return;
  const names = new Set(placements.map(({ stack }) => stack.metadata.name).filter(Boolean));
  const { blocks: blocks2 } = project.directory(path);
  if (names.size < 2 || blocks2.some((block2) => block2.type === "stack" && attributeNamed(block2, "name")))
    return;
  const rivals = listSome([...names].map(quote));
  warn(
    `Bundles name the stack ${quote(path)} ${rivals}. The first is used, where Terramate takes any. Keep one.`,
    placements[0]?.bundle.opened.instance.template.where
  );
}
function placeStacks(bundles, project, warn) {
  const all = bundles.flatMap((bundle) => [...placementsOf(bundle, warn)]);
  const byPath2 = /* @__PURE__ */ new Map();
  for (const [path, placements] of Map.groupBy(all, ({ path: path2 }) => path2)) {
    byPath2.set(path, withoutRepeats(placements));
    warnOfRivalNames(path, placements, project, warn);
  }
  return byPath2;
}
var init_contributions = __esm({
  "src/project/bundles/contributions.ts"() {
    "use strict";
    init_problem();
    init_tree();
    init_addresses();
    init_instances();
    init_places();
  }
});

// src/project/bundles/bundle-stack.ts
function readPath(attribute, workdir, scope) {
  const written = readString(attribute, scope);
  const path = import_node_path13.posix.resolve(workdir, written);
  const segments = path.split(/[/\\]/);
  if (segments.length > LIMITS.nesting.most) throw new LimitProblem("This path", LIMITS.nesting, attribute);
  if (segments.includes("..") || path.includes("\0")) {
    throw new ConfigError(
      `${quote(written)} is no valid path. Write directory names, with / between them.`,
      attribute
    );
  }
  const stored = at(attribute, () => scope.files.tree.resolve(path));
  return stored.links.length > 0 ? path : stored.path;
}
function readBundleStack(block2, workdir, scope) {
  const enabled = readBoolean(block2.attributes.get("condition"), scope, true);
  const attributes2 = block2.one("metadata")?.attributes;
  const written = attributes2?.get("path");
  const path = written && readPath(written, workdir, scope);
  const metadata = {
    ...NO_FIELDS,
    name: readOptionalString(attributes2?.get("name"), scope),
    description: readOptionalString(attributes2?.get("description"), scope)
  };
  for (const field of LIST_FIELDS) {
    const attribute = attributes2?.get(field);
    if (attribute)
      metadata[field] = readStringList(attribute, scope, field === "watch" ? "allowed" : "refused");
  }
  return { path, enabled, metadata, block: block2 };
}
var import_node_path13;
var init_bundle_stack = __esm({
  "src/project/bundles/bundle-stack.ts"() {
    "use strict";
    import_node_path13 = require("node:path");
    init_limits();
    init_problem();
    init_fields();
    init_model();
    init_attributes();
  }
});

// src/project/bundles/input-types.ts
function parseCall({ name, args }, attributes2) {
  const [first] = args;
  if (name === "tuple" || name === "any_of") {
    return { kind: name, parts: args.map((part) => parseType(part, attributes2)) };
  }
  if (!first || args.length > 1) return void 0;
  if (name === "list" || name === "set" || name === "map" || name === "has") {
    return { kind: name, of: parseType(first, attributes2) };
  }
  if (name !== "bundle") return void 0;
  if (first.kind === "variable") return { kind: name, class: first.name };
  return first.kind === "literal" ? { kind: name, class: String(first.value) } : void 0;
}
function parseForm(expression2, attributes2) {
  switch (expression2.kind) {
    case "variable": {
      const { name } = expression2;
      if (name === "object") return { kind: name, attributes: attributes2 };
      return name === "any" || name === "string" || name === "number" || name === "bool" ? { kind: name } : void 0;
    }
    case "literal": {
      const [, namespace, name] = /^([^.]+)\.(.+)$/.exec(String(expression2.value)) ?? [];
      return namespace && name ? { kind: "reference", namespace, name, where: expression2 } : void 0;
    }
    case "traversal": {
      const { target, steps } = expression2;
      if (target.kind !== "variable" || steps[0]?.kind !== "member" || steps.length > 1) return void 0;
      return { kind: "reference", namespace: target.name, name: steps[0].name, where: expression2 };
    }
    case "operation": {
      const { first, rest } = expression2;
      if (rest.some(({ operator }) => operator !== "+")) return void 0;
      const parts = [first, ...rest.map(({ operand }) => operand)];
      return { kind: "merged", parts: parts.map((part) => parseType(part, attributes2)) };
    }
    case "call":
      return parseCall(expression2, attributes2);
    default:
      return void 0;
  }
}
function parseType(expression2, attributes2) {
  const type = parseForm(expression2, attributes2);
  if (type) return type;
  throw new ConfigError(`This is no type. Write one of these, without quotes: ${KNOWN}.`, expression2);
}
function typeOfBlock(block2) {
  return cached(types2, block2, () => {
    const attributes2 = block2.all("attribute");
    const written = block2.attributes.get("type");
    if (written) return parseType(written.expression, attributes2);
    return attributes2.size > 0 ? { kind: "object", attributes: attributes2 } : { kind: "any" };
  });
}
var KNOWN, types2;
var init_input_types = __esm({
  "src/project/bundles/input-types.ts"() {
    "use strict";
    init_memo();
    init_problem();
    KNOWN = 'string, number, bool, any, object, list(T), set(T), map(T), tuple(T, \u2026), any_of(T, \u2026), has(A), A + B, bundle("class") or namespace.Name';
    types2 = /* @__PURE__ */ new WeakMap();
  }
});

// src/project/bundles/members.ts
var Members, wrapped;
var init_members = __esm({
  "src/project/bundles/members.ts"() {
    "use strict";
    init_problem();
    Members = class {
      constructor(name, declared, compute2) {
        this.name = name;
        this.declared = declared;
        this.compute = compute2;
      }
      name;
      declared;
      compute;
      kind = "lazy";
      values = /* @__PURE__ */ new Map();
      underway = [];
      keys() {
        return this.declared.keys();
      }
      get(key2) {
        const declared = this.declared.get(key2);
        if (declared === void 0 || this.values.has(key2)) return this.values.get(key2);
        const { underway } = this;
        if (underway.includes(key2)) {
          const cycle = [...underway.slice(underway.indexOf(key2)), key2].map((one) => `${this.name}.${one}`);
          throw new ConfigError(`These form a cycle: ${cycle.join(" \u2192 ")}. Remove one reference.`);
        }
        underway.push(key2);
        try {
          const value = this.compute(declared, key2);
          this.values.set(key2, value);
          return value;
        } finally {
          underway.pop();
        }
      }
      computeAll() {
        for (const key2 of this.declared.keys()) this.get(key2);
      }
    };
    wrapped = (name, value) => ({
      kind: "lazy",
      name,
      keys: () => ["value"],
      get: (key2) => key2 === "value" ? value : void 0
    });
  }
});

// src/project/bundles/inputs.ts
function readInputsAttribute(attribute, scope) {
  const { expression: expression2 } = attribute;
  if (expression2.kind === "object") {
    const named = new Map(
      expression2.items.map(({ key: key2, value }) => [key2.kind === "literal" && key2.value, { expression: value }])
    );
    if ([...named.keys()].every((key2) => typeof key2 === "string"))
      return (name) => supply(named.get(name), scope);
  }
  const inputs = evaluate(expression2, scope);
  if (!isMapping(inputs))
    throw new ConfigError(`inputs must be an object, but is ${describe(inputs)}.`, attribute);
  return (name) => {
    const value = inputs.entries.get(name);
    return value === void 0 ? void 0 : { value, where: attribute };
  };
}
function typed(input, name, given, { types: types3, lookUp }) {
  const type = typeOfBlock(input);
  if (type.kind === "any") return given;
  const value = types3.apply(type, settle(given), name);
  if (type.kind !== "bundle" || value === null) return value;
  const [key2, environment] = (isSequence(value) ? value.items : [value]).filter(
    (part) => typeof part === "string"
  );
  return lookUp(type.class, key2 ?? "", environment);
}
function inputsOf2({ template, inputBlock }, declared, context) {
  for (const [name, attribute] of inputBlock ?? []) {
    if (declared.has(name)) continue;
    const known = listSome([...declared.keys()].map(quote)) || "none";
    throw new ConfigError(`Its definition has no input ${quote(name)}. It has ${known}.`, attribute);
  }
  const { supplying, defaulting } = context;
  const fromAttribute = once(() => template.inputs && readInputsAttribute(template.inputs, supplying));
  return new Members("bundle.input", declared, (input, name) => {
    const supplied = supply(inputBlock?.get(name), supplying) ?? fromAttribute()?.(name) ?? supply(input.attributes.get("default"), defaulting);
    if (!supplied) {
      throw new ConfigError(`The input ${quote(name)} has no value and no default. Set it.`, template.where);
    }
    const value = at(supplied.where, () => typed(input, name, supplied.value, context));
    return wrapped(`bundle.input.${name}`, value);
  });
}
var supply;
var init_inputs = __esm({
  "src/project/bundles/inputs.ts"() {
    "use strict";
    init_memo();
    init_problem();
    init_evaluate();
    init_values();
    init_input_types();
    init_members();
    supply = (attribute, scope) => attribute && { value: evaluateLazily(attribute.expression, scope), where: attribute.expression };
  }
});

// src/project/bundles/type-check.ts
function itemsOf(value, name, sets) {
  if (isSequence(value) && (value.kind !== "set" || sets === "allowed")) return value.items;
  throw mismatch3(name, "a list", value);
}
function entriesOf4(value, name) {
  if (isMapping(value)) return value.entries;
  throw mismatch3(name, "an object", value);
}
var STEPS_PER_MISMATCH, Mismatch, mismatch3, TypeCheck;
var init_type_check = __esm({
  "src/project/bundles/type-check.ts"() {
    "use strict";
    init_problem();
    init_error();
    init_evaluate();
    init_lists();
    init_values();
    init_attributes();
    init_input_types();
    STEPS_PER_MISMATCH = 100;
    Mismatch = class extends Problem {
    };
    mismatch3 = (name, wanted, value) => new Mismatch(`The input ${quote(name)} must be ${wanted}, but is ${describe(value)}.`);
    TypeCheck = class {
      constructor(schemas2, scope) {
        this.schemas = schemas2;
        this.scope = scope;
      }
      schemas;
      scope;
      /** `name` is the way to the value, for messages. Under `has`, an object is `open` to undeclared keys. */
      apply(type, value, name, open2 = false) {
        const { budget } = this.scope;
        budget.spend(1);
        if (value === null) return value;
        switch (type.kind) {
          case "any":
            return value;
          case "string":
            if (typeof value === "string") return value;
            throw mismatch3(name, "a string", value);
          case "bool":
            if (typeof value === "boolean") return value;
            throw mismatch3(name, "true or false", value);
          case "number":
            if (isNumber(value)) return value;
            throw mismatch3(name, "a number", value);
          default:
            return budget.within(() => this.applyStructure(type, value, name, open2));
        }
      }
      applyStructure(type, value, name, open2) {
        switch (type.kind) {
          case "list":
          case "set": {
            const items = itemsOf(value, name, type.kind === "set" ? "allowed" : "refused");
            if (items.length === 0) return value;
            const typed2 = items.map((item, index2) => this.apply(type.of, item, `${name}[${index2}]`));
            if (type.kind === "list") return tuple(typed2);
            this.scope.budget.spendOnSize(sizeOf(tuple(typed2)));
            return tuple(distinct(typed2));
          }
          case "tuple": {
            const items = itemsOf(value, name, "refused");
            if (items.length !== type.parts.length) {
              throw new Mismatch(
                `The input ${quote(name)} must have ${type.parts.length} items, not ${items.length}.`
              );
            }
            return tuple(
              type.parts.map((part, index2) => this.apply(part, items[index2] ?? null, `${name}[${index2}]`))
            );
          }
          case "map": {
            const entries = [...entriesOf4(value, name)];
            if (entries.length === 0) return value;
            return object(
              new Map(entries.map(([key2, item]) => [key2, this.apply(type.of, item, `${name}.${key2}`)]))
            );
          }
          case "has":
            return this.apply(type.of, value, name, true);
          case "reference":
            return this.apply(this.referredTo(type), value, name, open2);
          case "any_of":
            return this.firstMatch(type.parts, value, name);
          case "bundle": {
            const pair = isSequence(value) && value.kind !== "set" && value.items.length === 2;
            if ((pair ? value.items : [value]).every((part) => typeof part === "string")) return value;
            throw mismatch3(name, "a bundle's alias or uuid, or [alias, environment]", value);
          }
          default:
            return this.applyObject(this.attributesOf(type), value, name, open2);
        }
      }
      referredTo(type) {
        if (type.kind !== "reference") return type;
        const schema2 = this.schemas.get(type.namespace)?.get(type.name);
        if (schema2) return typeOfBlock(schema2);
        const remedy = "Correct the name, or add a uses schemas block for it.";
        throw new ConfigError(
          `There is no schema ${quote(`${type.namespace}.${type.name}`)}. ${remedy}`,
          type.where
        );
      }
      attributesOf(type) {
        if (type.kind === "object") return type.attributes;
        const united = /* @__PURE__ */ new Map();
        for (const part of type.kind === "merged" ? type.parts : [type]) {
          const referred = this.referredTo(part);
          if (referred.kind !== "object") throw new ConfigError("+ joins only object types. Correct the type.");
          for (const [key2, attribute] of referred.attributes) {
            if (united.has(key2)) {
              throw new ConfigError(
                `Both sides of + have the attribute ${quote(key2)}. Remove one.`,
                attribute.block
              );
            }
            united.set(key2, attribute);
          }
        }
        return united;
      }
      applyObject(declared, value, name, open2) {
        const entries = new Map(entriesOf4(value, name));
        this.scope.budget.spend(declared.size + entries.size);
        const stray = open2 || declared.size === 0 ? void 0 : [...entries.keys()].find((key2) => !declared.has(key2));
        if (stray !== void 0) {
          const known = listSome([...declared.keys()].map(quote));
          throw new Mismatch(`The input ${quote(name)} takes no attribute ${quote(stray)}. It takes ${known}.`);
        }
        for (const [key2, attribute] of declared) {
          const fallback = attribute.attributes.get("default");
          const item = entries.has(key2) ? entries.get(key2) : fallback && evaluate(fallback.expression, this.scope);
          if (item !== void 0) {
            entries.set(key2, this.apply(typeOfBlock(attribute), item, `${name}.${key2}`, open2));
          } else if (readBoolean(attribute.attributes.get("required"), this.scope, false)) {
            throw new Mismatch(`The input ${quote(name)} lacks the attribute ${quote(key2)}. Add it.`);
          }
        }
        return object(entries);
      }
      firstMatch(options, value, name) {
        for (const option of options) {
          try {
            return this.apply(option, value, name);
          } catch (error2) {
            if (!(error2 instanceof Mismatch || error2 instanceof HclError)) throw error2;
            this.scope.budget.spend(STEPS_PER_MISMATCH);
          }
        }
        throw mismatch3(name, "of one of the types in its any_of", value);
      }
    };
  }
});

// src/project/bundles/evaluation.ts
function letsOf(lets, outer) {
  const declared = /* @__PURE__ */ new Map();
  for (const [name, attribute] of lets?.attributes ?? []) {
    const { expression: expression2 } = attribute;
    if (expression2.kind !== "variable" || expression2.name !== "unset") declared.set(name, attribute);
  }
  for (const [name, { block: block2 }] of lets?.all("map") ?? []) {
    if (declared.has(name))
      throw new ConfigError(`${quote(name)} is also set as an attribute. Remove one.`, block2);
    declared.set(name, block2);
  }
  const members = new Members(
    "let",
    declared,
    (origin) => "expression" in origin ? evaluateLazily(origin.expression, scope) : evaluateMapBlock(origin, scope)
  );
  const scope = withVariable(outer, "let", members);
  return members;
}
var SUPPLYING, DEFAULTING, EVERYTHING, Evaluation;
var init_evaluation = __esm({
  "src/project/bundles/evaluation.ts"() {
    "use strict";
    init_memo();
    init_paths();
    init_problem();
    init_evaluate();
    init_scope();
    init_values();
    init_fields();
    init_map_block();
    init_bundle_stack();
    init_inputs();
    init_instances();
    init_members();
    init_places();
    init_type_check();
    SUPPLYING = ["class", "uuid", "environment", "file"];
    DEFAULTING = [...SUPPLYING, "input"];
    EVERYTHING = [...DEFAULTING, "let"];
    Evaluation = class {
      constructor(opened, lookups) {
        this.opened = opened;
        const { instance: instance2, block: block2, scope: outer } = opened;
        this.class = opened.definition.class;
        this.environment = instance2.environment?.id ?? "";
        this.uuid = opened.uuid;
        const lookUp = (bundleClass, key2, environment) => lookups.find(bundleClass, key2, environment ?? this.environment);
        const tmBundle = {
          arity: [2, 3],
          call: (args) => lookUp(args.string(0), args.string(1), args.length > 2 ? args.string(2) : void 0)
        };
        const withLookup = {
          ...outer,
          function: (name) => name === "tm_bundle" ? tmBundle : outer.function(name)
        };
        const supplying = withVariable(withLookup, "bundle", this.view(SUPPLYING));
        const defaulting = withVariable(withLookup, "bundle", this.view(DEFAULTING));
        this.namespace = this.view(EVERYTHING);
        this.scope = withVariable(withLookup, "bundle", this.namespace);
        const context = { supplying, defaulting, lookUp, types: new TypeCheck(opened.schemas, defaulting) };
        this.inputs = this.blaming(() => inputsOf2(instance2, block2.all("input"), context));
        this.lets = this.blaming(() => letsOf(block2.one("lets"), defaulting));
        this.exports = new Members(
          "export",
          block2.all("export"),
          (declared, name) => wrapped(`export.${name}`, evaluateLazily(declared.required("value").expression, this.scope))
        );
      }
      opened;
      class;
      environment;
      uuid;
      /** Once it is finished. */
      stacks = [];
      /** `bundle`, as stacks and components see it. */
      namespace;
      scope;
      inputs;
      lets;
      exports;
      alias = once(() => {
        const { block: block2, instance: instance2 } = this.opened;
        const alias = block2.attributes.get("alias");
        if (!alias) return `${instance2.workdir}:${instance2.template.name}`;
        return this.blaming(() => readString(alias, this.scope));
      });
      finish() {
        const { block: block2, instance: instance2 } = this.opened;
        this.blaming(() => {
          for (const members of [this.inputs, this.lets, this.exports]) members.computeAll();
          this.stacks = [...block2.all("stack").values()].map(
            (stack) => readBundleStack(stack, instance2.workdir, this.scope)
          );
        });
        return lazyRecord("tm_bundle(\u2026)", {
          class: () => this.class,
          alias: this.alias,
          uuid: () => this.uuid,
          environment: () => this.opened.environment,
          input: () => this.inputs,
          export: () => this.exports
        });
      }
      view(keys) {
        const get = (wanted) => {
          const key2 = keys.find((one) => one === wanted);
          return key2 && this.member(key2);
        };
        return { kind: "lazy", name: "bundle", keys: () => keys, get };
      }
      member(key2) {
        switch (key2) {
          case "class":
          case "uuid":
            return this[key2];
          case "environment":
            return this.opened.environment;
          case "input":
            return this.inputs;
          case "let":
            return this.lets;
          case "file": {
            const { path } = this.opened.instance.template.where.source;
            const absolute = this.scope.files.tree.hostPath(path);
            return record({ path: record({ absolute, relative: path, basename: baseName(path) }) });
          }
        }
      }
      blaming(work) {
        try {
          return work();
        } catch (error2) {
          const { instance: instance2 } = this.opened;
          throw blame(error2, () => describeInstance(instance2), instance2.template.where);
        }
      }
    };
  }
});

// src/project/bundles/lookups.ts
var PENDING, PATIENT_AFTER, Lookups;
var init_lookups = __esm({
  "src/project/bundles/lookups.ts"() {
    "use strict";
    init_memo();
    init_problem();
    init_error();
    init_uuid();
    PENDING = new Error("A lookup waits for another bundle.");
    PATIENT_AFTER = 4;
    Lookups = class {
      constructor(budget) {
        this.budget = budget;
      }
      budget;
      groups = /* @__PURE__ */ new Map();
      blocked = /* @__PURE__ */ new Set();
      ready = [];
      patient = [];
      current;
      /** What the current job's lookup must stop waiting for. */
      hopeless;
      /** Only while `run` runs a task. */
      find(bundleClass, key2, environment) {
        const group = this.groupOf(bundleClass, environment);
        const byUuid = parseUuid(key2) !== void 0;
        const target = group.byKey.get(byUuid ? `uuid ${key2}` : `alias ${key2}`);
        if (target?.result !== void 0) return target.result;
        const awaited = target ?? (byUuid || group.unnamed === 0 ? void 0 : cached(group.wanting, key2, () => /* @__PURE__ */ new Set()));
        if (this.current && awaited && awaited !== this.hopeless) {
          this.current.awaited = awaited;
          throw PENDING;
        }
        const within = environment ? `in the environment ${quote(environment)}` : "without an environment";
        const wanted = `bundle of class ${quote(bundleClass)} with the ${byUuid ? "uuid" : "alias"} ${quote(key2)} ${within}`;
        if (target) throw new HclError(`The ${wanted} needs this one in turn. Break the cycle of lookups.`);
        const remedy = environment ? 'Correct the key, or pass "" for a bundle without one.' : "Correct the key.";
        throw new HclError(`There is no ${wanted}. ${remedy}`);
      }
      /** Finishes every task, or throws the first failure. */
      run(tasks) {
        const jobs = tasks.map((task) => {
          const group = this.groupOf(task.class, task.environment);
          const job = { task, group, named: false, interruptions: 0, waiting: /* @__PURE__ */ new Set() };
          group.unnamed++;
          if (task.uuid) cached(group.byKey, `uuid ${task.uuid}`, () => job);
          return job;
        });
        for (const job of jobs) this.attempt(job, () => this.name(job));
        for (const job of jobs) if (job.named) this.advance(job);
        for (; ; ) {
          const job = this.ready.pop() ?? this.patient.pop();
          if (job) this.advance(job);
          else if (this.blocked.size > 0) this.breakDeadlock();
          else return;
        }
      }
      groupOf(bundleClass, environment) {
        const key2 = `${environment.length} ${environment}${bundleClass}`;
        return cached(this.groups, key2, () => ({ byKey: /* @__PURE__ */ new Map(), unnamed: 0, wanting: /* @__PURE__ */ new Map() }));
      }
      name(job) {
        if (job.named) return;
        const { group } = job;
        const alias = job.task.alias();
        job.named = true;
        cached(group.byKey, `alias ${alias}`, () => job);
        this.wake(group.wanting.get(alias));
        if (--group.unnamed === 0) for (const waiting of group.wanting.values()) this.wake(waiting);
      }
      advance(job) {
        this.attempt(job, () => {
          this.name(job);
          job.result = job.task.finish();
          this.wake(job.waiting);
        });
      }
      attempt(job, step) {
        this.current = job;
        try {
          step();
        } catch (error2) {
          if (error2 !== PENDING) throw error2;
          job.interruptions++;
          this.block(job);
        }
      }
      waitersBeside({ awaited }) {
        return awaited instanceof Set ? awaited : awaited?.waiting;
      }
      block(job) {
        this.blocked.add(job);
        this.waitersBeside(job)?.add(job);
      }
      unblock(job) {
        this.blocked.delete(job);
        this.waitersBeside(job)?.delete(job);
      }
      wake(waiting = []) {
        for (const job of waiting) {
          this.unblock(job);
          (job.interruptions < PATIENT_AFTER ? this.ready : this.patient).push(job);
        }
      }
      /** Fails one lookup, of a bundle that can do without it. */
      breakDeadlock() {
        let failure;
        for (const job of this.culprits()) {
          const { awaited } = job;
          this.unblock(job);
          this.hopeless = awaited;
          try {
            return this.advance(job);
          } catch (error2) {
            if (!(error2 instanceof HclError)) throw error2;
            failure ??= error2;
            job.awaited = awaited;
            this.block(job);
          } finally {
            this.hopeless = void 0;
          }
        }
        throw failure;
      }
      /** The jobs in cycles, and those that want an unknown alias. The others only wait for these. */
      *culprits() {
        const seen = /* @__PURE__ */ new Set();
        for (const first of this.blocked) {
          const way = [];
          let next = first;
          for (; next && !(next instanceof Set) && !seen.has(next); next = next.awaited) {
            this.budget.spend(4);
            seen.add(next);
            way.push(next);
          }
          if (next instanceof Set) yield* way.slice(-1);
          else if (next && way.includes(next)) yield* way.slice(way.indexOf(next));
        }
      }
    };
  }
});

// src/project/bundles/yaml-document.ts
function numeralOf(text2) {
  if (!/^[-+.\d]/.test(text2)) return void 0;
  const plain2 = text2.replaceAll("_", "");
  const [, sign, digits] = PREFIXED_INTEGER.exec(plain2) ?? [];
  if (digits) return `${sign}${BigInt(/^\d/.test(digits) ? `0o${digits}` : `0${digits}`)}`;
  return DECIMAL.test(plain2) && Number.isFinite(Number(plain2)) ? plain2 : void 0;
}
function syntaxProblem({ code: code2, message, pos: [start] }, source) {
  if (code2 === "RESOURCE_EXHAUSTION") return new LimitProblem("This YAML", LIMITS.nesting, { source, start });
  const cause = message.replace(/: .*|\n.*/s, "");
  const pasted = /^```|(?:^ *|:)\u00a0/m.exec(source.text);
  if (!pasted)
    return new ConfigError(`This is not valid YAML: ${cause}. Correct its syntax.`, { source, start });
  const stray = pasted[0] === "```" ? "a Markdown fence. Remove it" : "a no-break space. Use a plain one";
  return new ConfigError(`This is not valid YAML: the line has ${stray}.`, { source, start: pasted.index });
}
function checkLength({ path, text: text2 }) {
  const limit = LIMITS.yamlTokens;
  if (text2.length <= limit.most / 2) return;
  const tokens = new (yaml()).Lexer().lex(text2);
  for (let count2 = 0; !tokens.next().done; count2++)
    if (count2 >= limit.most) throw new LimitProblem("This YAML", limit, { file: path });
}
var HCL_TAG, TYPED_TAG, WORDS, PREFIXED_INTEGER, DECIMAL, INFINITY2, DATE2, YamlDocument;
var init_yaml_document = __esm({
  "src/project/bundles/yaml-document.ts"() {
    "use strict";
    init_libraries();
    init_limits();
    init_memo();
    init_problem();
    init_parse();
    init_places();
    HCL_TAG = "!hcl";
    TYPED_TAG = /^tag:yaml\.org,2002:(int|float|bool|null)$/;
    WORDS = new Map([
      ...["", "~", "null", "Null", "NULL"].map((word) => [word, null]),
      ...["true", "True", "TRUE"].map((word) => [word, true]),
      ...["false", "False", "FALSE"].map((word) => [word, false])
    ]);
    PREFIXED_INTEGER = /^([-+]?)0(x[\da-f]{1,16}|o?[0-7]{1,22}|b[01]{1,64})$/i;
    DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
    INFINITY2 = /^[-+]?\.(inf|Inf|INF)$/;
    DATE2 = /^\d{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01])($|[Tt ]\d\d?:\d\d?:\d\d?)/;
    YamlDocument = class {
      constructor(source, warn) {
        this.source = source;
        if (source.text.includes("\0")) {
          throw new ConfigError("This file is not UTF-8 text. Save it as UTF-8.", { file: source.path });
        }
        checkLength(source);
        const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, resolveKnownTags: false };
        const [first, ...others] = yaml().parseAllDocuments(source.text, options);
        if (first?.errors[0]) throw syntaxProblem(first.errors[0], source);
        const ignored = others.find(({ contents }) => yaml().isMap(contents));
        if (ignored) {
          const message = "Terramate reads only a file's first YAML document. Move this one to a file of its own.";
          warn(message, { source, start: ignored.range[0] });
        }
        const node = first?.contents ?? null;
        this.root = { source, start: node?.range[0] ?? 0, name: "The document", node };
      }
      source;
      root;
      aliased = 0;
      anchored = once(() => {
        const anchors = /* @__PURE__ */ new Map();
        const targets = /* @__PURE__ */ new Map();
        yaml().visit(this.root.node, {
          Alias: (_, alias) => void targets.set(alias, anchors.get(alias.source)),
          Value: (_, node) => void (node.anchor && anchors.set(node.anchor, node))
        });
        return targets;
      });
      /** The entries of a map. An empty value has none. */
      entries(entry) {
        const { node, name } = entry;
        if (!yaml().isMap(node)) {
          const value = this.expression(entry);
          if (value.kind === "literal" && value.value === null) return [];
          throw new ConfigError(`${name} must be a map. Write its keys below it, as name: value.`, entry);
        }
        return node.items.map(({ key: key2, value }) => {
          const { source } = this;
          const [start] = key2.range;
          return {
            source,
            start,
            name: String(this.scalar(key2, { source, start }).value).normalize(),
            node: value
          };
        });
      }
      /** A string that is written out, and is no `!hcl` expression. */
      text(entry) {
        const value = entry.node?.tag === HCL_TAG ? void 0 : this.expression(entry);
        if (value?.kind === "literal" && value.value === null) {
          throw new ConfigError(`${entry.name} is empty. Give it a value.`, entry);
        }
        if (value?.kind === "literal" && typeof value.value === "string") return value.value;
        throw new ConfigError(`${entry.name} must be a plain string. Write it out, in quotes if need be.`, entry);
      }
      expression(entry, depth = 0) {
        const { source, start, node } = entry;
        if (depth >= LIMITS.nesting.most) throw new LimitProblem("This YAML", LIMITS.nesting, entry);
        if (node === null) return { source, start, kind: "literal", value: null };
        if (yaml().isSeq(node)) {
          const items = node.items.map(
            (item) => this.expression({ ...entry, start: item.range[0], node: item }, depth + 1)
          );
          return { source, start, kind: "tuple", items };
        }
        if (yaml().isMap(node)) {
          if (node.tag === HCL_TAG)
            throw new ConfigError("YAML reads this !hcl expression as a map. Quote it.", entry);
          const items = this.entries(entry).map((inner) => ({
            key: { source, start: inner.start, kind: "literal", value: inner.name },
            value: this.expression(inner, depth + 1),
            ambiguous: false
          }));
          return { source, start, kind: "object", items };
        }
        const scalar = this.scalar(node, entry);
        const text2 = String(scalar.value);
        if (node.tag === HCL_TAG) return this.hcl(text2, { source, start: node.range[0] });
        if (scalar.tag ? TYPED_TAG.test(scalar.tag) : scalar.type === "PLAIN") {
          const word = WORDS.get(text2);
          if (word !== void 0) return { source, start, kind: "literal", value: word };
          const numeral = numeralOf(text2);
          if (numeral) return { source, start, kind: "number", text: numeral };
          if (INFINITY2.test(text2)) return this.hcl(text2.startsWith("-") ? "-1 / 0" : "1 / 0", entry);
          if (DATE2.test(text2))
            throw new ConfigError(`Terramate cannot read the date ${quote(text2)}. Quote it.`, entry);
        }
        return { source, start, kind: "literal", value: text2.normalize() };
      }
      /** As in Terramate an alias names only a scalar, so that aliases cannot multiply each other. */
      scalar(node, where) {
        const { isAlias, isScalar } = yaml();
        const target = isAlias(node) ? this.anchored().get(node) : node;
        if (isScalar(target)) {
          if (target !== node) this.aliased += String(target.value).length;
          if (this.aliased <= LIMITS.configurationFile.most) return target;
          throw new LimitProblem("This YAML, with its aliases written out,", LIMITS.configurationFile, where);
        }
        if (!isAlias(node)) throw new ConfigError("A key must be a string. Quote it.", where);
        const fault = target ? "a map or a list, which Terramate cannot read. Write it out" : "no anchor. Quote it";
        throw new ConfigError(`The alias ${quote(`*${node.source}`)} names ${fault}.`, where);
      }
      hcl(text2, where) {
        try {
          const expression2 = parseExpression({ path: where.source.path, text: text2 });
          translatePlaces(expression2.source, () => locate(where));
          return expression2;
        } catch (error2) {
          throw error2 instanceof Problem ? wrapError(error2, { where }) : error2;
        }
      }
    };
  }
});

// src/project/bundles/yaml-instance.ts
var HEADER, NESTED_KEY, NAME, InstanceReader, readYamlTemplate;
var init_yaml_instance = __esm({
  "src/project/bundles/yaml-instance.ts"() {
    "use strict";
    init_paths();
    init_problem();
    init_yaml_document();
    HEADER = /* @__PURE__ */ new Map([
      ["apiVersion", "terramate.io/cli/v1"],
      ["kind", "BundleInstance"]
    ]);
    NESTED_KEY = /^(source|inputs|uuid)$|^\s/;
    NAME = /^[a-z]([a-z0-9_-]{0,253}[a-z0-9])?$/;
    InstanceReader = class {
      constructor(document, warn) {
        this.document = document;
        this.warn = warn;
      }
      document;
      warn;
      template() {
        const { document } = this;
        const { root } = document;
        const top = this.fields(root);
        for (const [key2, wanted] of HEADER) {
          const entry = top.get(key2);
          const found = entry && document.text(entry);
          if (found === wanted) continue;
          const fault = found === void 0 ? `This file has no ${key2}` : `${key2} is ${quote(found)}`;
          throw new ConfigError(
            `${fault}. Write "${key2}: ${wanted}", or rename the file if it is no bundle instance.`,
            entry ?? root
          );
        }
        for (const entry of top.values()) {
          if (!NESTED_KEY.test(entry.name)) continue;
          this.warn(`Terramate ignores ${quote(entry.name)} at the top level. Indent it with spaces.`, entry);
        }
        const metadata = this.fields(top.get("metadata"), ["name", "uuid"]);
        const spec = this.fields(top.get("spec"), ["source", "inputs"]);
        const inputs = spec.get("inputs");
        return {
          name: this.name(metadata.get("name"), top.get("metadata") ?? root),
          where: { source: root.source, start: root.start },
          directory: parentPath(root.source.path),
          uuid: this.plain(metadata.get("uuid")),
          source: this.plain(spec.get("source")),
          inputs: inputs && this.fields(inputs).size > 0 ? this.attribute(inputs) : void 0,
          inputBlock: void 0,
          environments: [...this.fields(top.get("environments")).values()].map((entry) => this.environment(entry))
        };
      }
      environment(entry) {
        const fields = this.fields(entry, ["source", "inputs"]);
        const inputs = [...this.fields(fields.get("inputs")).values()];
        return {
          id: entry.name,
          where: { source: entry.source, start: entry.start },
          source: this.plain(fields.get("source")),
          inputBlock: new Map(inputs.map((input) => [input.name, this.attribute(input)]))
        };
      }
      name(entry, metadata) {
        if (!entry) throw new ConfigError("This bundle instance has no metadata.name. Add it.", metadata);
        const name = this.document.text(entry);
        if (NAME.test(name)) return name;
        const rule = "Use up to 255 lowercase letters and digits, a letter first, with - or _ only between them.";
        throw new ConfigError(`${quote(name)} is no valid name. ${rule}`, entry);
      }
      fields(map, known) {
        const fields = /* @__PURE__ */ new Map();
        if (!map) return fields;
        for (const entry of this.document.entries(map)) {
          if (known && !known.includes(entry.name)) {
            const remedy = `Use ${known.join(" or ")}, or check its indentation.`;
            throw new ConfigError(
              `The key ${quote(entry.name)} is unknown in ${quote(map.name)}. ${remedy}`,
              entry
            );
          }
          fields.set(entry.name, entry);
        }
        return fields;
      }
      plain(entry) {
        if (!entry) return void 0;
        const { source, start, name } = entry;
        return {
          source,
          start,
          name,
          expression: { source, start, kind: "literal", value: this.document.text(entry) }
        };
      }
      attribute(entry) {
        const { source, start, name } = entry;
        return { source, start, name, expression: this.document.expression(entry) };
      }
    };
    readYamlTemplate = (tree2, file, warn) => at({ file }, () => {
      const text2 = tree2.readText(file).replaceAll("\r", "\n");
      return new InstanceReader(new YamlDocument({ path: file, text: text2 }, warn), warn).template();
    });
  }
});

// src/project/bundles/index.ts
var bundles_exports = {};
__export(bundles_exports, {
  loadBundles: () => loadBundles
});
function checkSize3(opened, budget) {
  let stacks = 0;
  for (const { block: block2, instance: instance2 } of opened) {
    const { where } = instance2.template;
    stacks += block2.all("stack").size;
    if (stacks > LIMITS.bundleStacks.most) throw new LimitProblem("This project", LIMITS.bundleStacks, where);
    const members = block2.all("input").size + block2.all("export").size + (block2.one("lets")?.attributes.size ?? 0);
    at(where, () => budget.spend(members * STEPS_PER_MEMBER));
  }
}
async function loadBundles(context) {
  const { configuration: configuration2, discovery, scopes, host } = context;
  const instances = fanOut([
    ...discovery.directories.flatMap((directory) => readTemplates(directory, host.warn)),
    ...discovery.yamlFiles.map((file) => readYamlTemplate(configuration2.tree, file, host.warn))
  ]);
  const catalog = new Catalog(configuration2, host);
  const opener = new Opener(catalog, readEnvironments(configuration2.directory(ROOT), scopes.root()));
  const scopeOf = memoize((directory) => scopes.directory(directory));
  const lookups = new Lookups(scopes.budget);
  const opened = await opener.openAll(instances, scopeOf);
  checkSize3(opened, scopes.budget);
  const bundles = opened.map((bundle) => new Evaluation(bundle, lookups));
  lookups.run(bundles);
  const placements = placeStacks(bundles, configuration2, host.warn);
  const components = new Components(context, catalog, placements);
  return {
    contributions: [...placements.values()].flat().map(contributionOf),
    componentsOf: (stacks) => components.of(stacks)
  };
}
var STEPS_PER_MEMBER;
var init_bundles = __esm({
  "src/project/bundles/index.ts"() {
    "use strict";
    init_limits();
    init_memo();
    init_paths();
    init_problem();
    init_catalog();
    init_components();
    init_contributions();
    init_environments();
    init_evaluation();
    init_instances();
    init_lookups();
    init_opening();
    init_yaml_instance();
    STEPS_PER_MEMBER = 50;
  }
});

// src/options/request.ts
var import_node_path4 = require("node:path");
init_problem();
init_text();

// src/graph/selection.ts
init_problem();

// src/graph/digraph.ts
init_memo();
var newNode = (stack) => ({ stack, next: [], previous: [] });
function connect(from, to) {
  from.next.push(to);
  to.previous.push(from);
}
var Digraph = class {
  nodes = [];
  ofStack = /* @__PURE__ */ new Map();
  joins = /* @__PURE__ */ new Map();
  forks = /* @__PURE__ */ new Map();
  has(stack) {
    return this.ofStack.has(stack);
  }
  node(stack) {
    return this.ofStack.get(stack) ?? this.add(stack);
  }
  link(from, to) {
    connect(this.node(from), this.node(to));
  }
  linkAllTo(group, to) {
    if (group.length < 2) return group.forEach((from) => this.link(from, to));
    const join10 = cached(
      this.joins,
      group,
      () => this.junction(group, (member2, node) => connect(member2, node))
    );
    connect(join10, this.node(to));
  }
  linkToAll(from, group) {
    if (group.length < 2) return group.forEach((to) => this.link(from, to));
    const fork = cached(
      this.forks,
      group,
      () => this.junction(group, (member2, node) => connect(node, member2))
    );
    connect(this.node(from), fork);
  }
  /** Each stack that a path of one edge or more leads to, with a start from which one does. */
  reach(starts, direction) {
    const reached = /* @__PURE__ */ new Map();
    const seen = /* @__PURE__ */ new Set();
    const queue = starts.map((start) => ({ node: this.node(start), start }));
    for (const { node, start } of queue) {
      for (const other of node[direction]) {
        if (seen.has(other)) continue;
        seen.add(other);
        queue.push({ node: other, start });
        if (other.stack) reached.set(other.stack, start);
      }
    }
    return reached;
  }
  /**
   * Terramate's order: first freed, first out, and by path among those that one stack frees. Nodes on or
   * behind a cycle are left out.
   */
  sort() {
    const waiting = new Map(this.nodes.map((node) => [node, node.previous.length]));
    const order = [];
    const release = (node, freed) => {
      order.push(node);
      for (const next of node.next) {
        const left = (waiting.get(next) ?? 0) - 1;
        waiting.set(next, left);
        if (left > 0) continue;
        if (next.stack) freed.push(next);
        else release(next, freed);
      }
      return freed;
    };
    const queue = [];
    const enqueue = (freed) => {
      for (const node of freed.sort((a, b) => (a.stack?.index ?? 0) - (b.stack?.index ?? 0))) queue.push(node);
    };
    enqueue(this.nodes.filter((node) => node.previous.length === 0));
    for (const node of queue) enqueue(release(node, []));
    return order;
  }
  /** The stacks of one cycle among the nodes that `sort` left out, the first again at the end. */
  cycleOutside(order) {
    const placed = new Set(order);
    const trail = /* @__PURE__ */ new Set();
    let node = this.nodes.find((one) => !placed.has(one));
    for (; node && !trail.has(node); node = node.previous.find((one) => !placed.has(one))) trail.add(node);
    const backwards = [...trail];
    const stacks = backwards.slice(node && backwards.indexOf(node)).flatMap(({ stack }) => stack ?? []);
    return [...stacks.slice(0, 1), ...stacks.reverse()];
  }
  add(stack) {
    const node = newNode(stack);
    this.nodes.push(node);
    if (stack) this.ofStack.set(stack, node);
    return node;
  }
  junction(group, attach) {
    const junction = this.add();
    for (const stack of group) attach(this.node(stack), junction);
    return junction;
  }
};
function formatChain(stacks) {
  const paths = stacks.map(({ path }) => path);
  const shown = paths.length > 40 ? [...paths.slice(0, 20), `(${paths.length - 40} more)`, ...paths.slice(-20)] : paths;
  return shown.join(" \u2192 ");
}

// src/graph/references.ts
init_file_tree();
init_memo();
init_paths();
init_problem();

// src/graph/tags.ts
init_memo();
init_problem();
init_fields();
function parseTagQuery(text2) {
  const query = text2.split(",").filter((alternative) => alternative.trim() !== "").map((alternative) => alternative.split(":").map((tag) => tag.trim()));
  const invalid = query.flat().find((tag) => tag !== "" && !isTag(tag));
  if (invalid === void 0) return query;
  throw new OptionError(
    `${quote(invalid)} in the query ${quote(text2)} is no tag. ${TAG_RULE} Join tags by : or by a comma.`
  );
}
var FEW_TAGS = 64;
var tagSets = /* @__PURE__ */ new WeakMap();
function hasTag(stack, tag) {
  if (stack.tags.length <= FEW_TAGS) return stack.tags.includes(tag);
  return cached(tagSets, stack, ({ tags }) => new Set(tags)).has(tag);
}
var hasAllTags = (stack, wanted) => wanted.every((tag) => tag !== "" && hasTag(stack, tag));

// src/graph/references.ts
var TAG_PREFIX = "tag:";
var isTagReference = (reference) => reference.startsWith(TAG_PREFIX);
var byPath = (stacks) => [...stacks].sort((a, b) => a.index - b.index);
function indexBy(stacks, keysOf) {
  const index2 = /* @__PURE__ */ new Map();
  for (const stack of stacks) for (const key2 of keysOf(stack)) cached(index2, key2, () => []).push(stack);
  return index2;
}
var References = class {
  constructor(project, warn) {
    this.project = project;
    this.warn = warn;
  }
  project;
  warn;
  resolved = /* @__PURE__ */ new Map();
  malformed = /* @__PURE__ */ new Map();
  tagged = once(() => indexBy(this.project.stacks, ({ tags }) => tags));
  parents = once(() => new Set(this.project.stacks.map(({ parent }) => parent)));
  below = once(() => indexBy(this.project.stacks, ({ path }) => lineage(path)));
  /** A reference that names nothing is a warning, given once for all the stacks that write it. */
  resolve(owner, reference) {
    if (isTagReference(reference))
      return cached(this.resolved, reference, () => this.byQuery(owner, reference));
    const path = resolvePath(owner.path, reference);
    return cached(this.resolved, path ?? `outside ${reference}`, () => {
      const stacks = path === void 0 ? "is outside the project" : this.byDirectory(path);
      if (typeof stacks !== "string") return stacks;
      this.warn(
        `${quote(owner.path)} refers to ${quote(reference)}, which ${stacks}. Correct or remove it.`,
        owner.where
      );
      return [];
    });
  }
  /** For callers whose answer would be wrong if a malformed query counted as matching nothing. */
  resolveStrictly(owner, reference) {
    const stacks = this.resolve(owner, reference);
    const problem = this.malformed.get(reference);
    if (problem) throw problem;
    return stacks;
  }
  /** Every stack at or below a directory. */
  within(directory) {
    const stack = this.project.stackAt(directory);
    return stack && !this.parents().has(stack) ? [stack] : this.below().get(directory) ?? [];
  }
  /** The stacks, or what is wrong with the path. */
  byDirectory(path) {
    const stacks = this.within(path);
    if (stacks.length > 0) return stacks;
    try {
      const found = this.project.tree.resolve(path);
      if (found.kind === "missing") return "does not exist";
      if (found.kind !== "directory") return "is not a directory";
      if (found.links.length > 0) return "leads through a symlink";
      return found.path.includes("/.") ? "is in a dot directory" : this.within(found.path);
    } catch (error2) {
      if (error2 instanceof OutsideProblem) return "is outside the project";
      throw error2;
    }
  }
  byQuery(owner, reference) {
    let query;
    try {
      query = parseTagQuery(reference.slice(TAG_PREFIX.length));
    } catch (error2) {
      if (!(error2 instanceof Problem)) throw error2;
      const message = `${quote(owner.path)} refers to ${quote(reference)}: ${error2.message}`;
      this.malformed.set(reference, new ConfigError(message, owner.where));
      this.warn(message, owner.where);
      return [];
    }
    const matches2 = query.flatMap((all) => {
      const candidates = all.map((tag) => this.tagged().get(tag) ?? []);
      const fewest = candidates.reduce((a, b) => b.length < a.length ? b : a);
      return fewest.filter((stack) => hasAllTags(stack, all));
    });
    const found = /* @__PURE__ */ new Set();
    let covered;
    for (const match of byPath(matches2)) {
      if (covered && isWithin(match.path, covered.path)) continue;
      covered = match;
      for (const stack of this.within(match.path)) found.add(stack);
    }
    return byPath(found);
  }
};

// src/output/matrices.ts
init_problem();
init_text();

// src/graph/batches.ts
function least(items, measure2) {
  return items.reduce((best, item) => measure2(item) < measure2(best) ? item : best);
}
function fill(units, count2) {
  const batches = Array.from({ length: count2 }, () => ({ items: [], load: 0 }));
  for (const unit of units.filter(({ length: length2 }) => length2 > 1).sort((a, b) => b.length - a.length)) {
    const batch = least(batches, ({ load }) => load);
    batch.items = batch.items.concat(unit);
    batch.load += unit.length;
  }
  const singles = units.filter(({ length: length2 }) => length2 === 1).flat();
  for (let left = singles.length; left > 0; left--) least(batches, ({ load }) => load).load++;
  let taken = 0;
  return batches.map(({ items, load }) => items.concat(singles.slice(taken, taken += load - items.length)));
}
function packBatches(kinds, most) {
  const shares = kinds.map((units) => ({ units, size: units.flat().length, count: 1 }));
  for (let spare = most - shares.length; spare > 0; spare--) {
    const divisible = shares.filter(({ units, count: count2 }) => count2 < units.length);
    if (divisible.length === 0) break;
    least(divisible, ({ size, count: count2 }) => -size / count2).count++;
  }
  return shares.flatMap(({ units, count: count2 }) => fill(units, count2));
}

// src/graph/waves.ts
var longer = (a, b) => (b?.length ?? 0) > (a?.length ?? 0) ? b : a;
function splitIntoWaves({ graph, nodes }, stacks) {
  const selected = new Set(stacks);
  const chains = /* @__PURE__ */ new Map();
  let longest;
  for (const node of nodes) {
    let chain;
    for (const earlier of node.previous) chain = longer(chain, chains.get(earlier));
    if (node.stack && selected.has(node.stack))
      chain = { last: node.stack, length: (chain?.length ?? 0) + 1, before: chain };
    chains.set(node, chain);
    longest = longer(longest, chain);
  }
  const byDepth = Map.groupBy(stacks, (stack) => chains.get(graph.node(stack))?.length);
  const longestChain = [];
  for (let chain = longest; chain; chain = chain.before) longestChain.push(chain.last);
  return {
    waves: longestChain.map((_, index2) => byDepth.get(index2 + 1) ?? []),
    longestChain: longestChain.reverse()
  };
}
function orderedGroups({ graph, nodes }, stacks) {
  const spread = (all, from) => {
    const marked = new Set(stacks.map((stack) => graph.node(stack)));
    for (const node of all) if (node[from].some((other) => marked.has(other))) marked.add(node);
    return marked;
  };
  const behindSelected = spread(nodes, "previous");
  const aheadOfSelected = spread(nodes.toReversed(), "next");
  const ties = (node) => behindSelected.has(node) && aheadOfSelected.has(node);
  const leaders = /* @__PURE__ */ new Map();
  return [
    ...Map.groupBy(stacks, (stack) => {
      const start = graph.node(stack);
      const queue = leaders.has(start) ? [] : [start];
      for (const node of queue) {
        if (leaders.has(node)) continue;
        leaders.set(node, stack);
        for (const other of [...node.next, ...node.previous]) if (ties(other)) queue.push(other);
      }
      return leaders.get(start);
    }).values()
  ];
}

// src/output/rows.ts
var import_node_path3 = require("node:path");
init_limits();
init_memo();
init_paths();
init_problem();

// src/output/keys.ts
init_libraries();
var LONGEST_KEY = 64;
var DIGEST_LENGTH = 16;
var PLAIN_PATH = /^(\/[a-z0-9][a-z0-9-]*)+$/;
function rowKey(paths) {
  const [first = ""] = paths;
  if (paths.length === 1 && first.length <= LONGEST_KEY + 1 && PLAIN_PATH.test(first))
    return first.slice(1).replaceAll("/", "_");
  const digest2 = crypto().createHash("sha256").update(paths.join("\0")).digest("hex").slice(0, DIGEST_LENGTH);
  const readable = first.normalize("NFKD").toLowerCase().replace(new RegExp("\\p{Mark}", "gu"), "").replace(/[^a-z0-9_/]+/g, "-").replaceAll("/", "_").slice(DIGEST_LENGTH + 2 - LONGEST_KEY).replace(/^[-_]+|[-_]+$/g, "");
  return `${readable || (first === "/" ? "root" : "stack")}__${digest2}`;
}

// src/output/row-fields.ts
init_memo();
init_problem();
init_evaluate();
init_numbers();
init_parse();
init_values();
var INPUT = "row-fields";
var BUILT_IN = ["key", "name", "dir", "dirs", "id", "tags", "destroy", "stale"];
function parseRowFields(text2) {
  const { attributes: attributes2, blocks: blocks2 } = parseFile({ path: INPUT, text: `${text2}
` });
  if (blocks2[0])
    throw new OptionError("Write one attribute a line, as in environment = global.env.", blocks2[0]);
  const taken = new Set(BUILT_IN);
  const clash = attributes2.find(({ name }) => isRepeat(taken, name.toLowerCase()));
  if (clash)
    throw new OptionError(`A row already has the field ${quote(clash.name)}. Choose another name.`, clash);
  return attributes2;
}
function toJson(value) {
  if (value === null || typeof value !== "object") return value;
  if (isSequence(value)) return value.items.map(toJson);
  if (isMapping(value))
    return Object.fromEntries(sortedEntries(value).map(([key2, item]) => [key2, toJson(item)]));
  const native = value.decimal.toNumber();
  return !value.decimal.isInteger() && Number.isFinite(native) && value.decimal.equals(native) ? native : formatNumber(value);
}
function evaluateRowFields(attributes2, project, stack) {
  if (attributes2.length === 0) return {};
  const scope = project.scopeOf(stack);
  const entries = attributes2.map(({ name, expression: expression2 }) => {
    try {
      const value = evaluate(expression2, scope);
      if (value === null) throw new OptionError("It is null. Give it a value, as with tm_coalesce.");
      return [name, toJson(value)];
    } catch (error2) {
      if (!isRecoverable(error2)) throw error2;
      const inProject = error2.where && formatLocation(error2.where).startsWith("/");
      const subject = `${INPUT}: ${name} has no value for the stack ${quote(stack.path)}`;
      throw new OptionError(`${subject}. ${error2.message}`, inProject ? error2.where : stack.where);
    }
  });
  return Object.fromEntries(entries);
}

// src/output/rows.ts
var LONGEST_BATCH_NAME = 60;
function workspaceDirs({ tree: tree2 }, workspace) {
  const root = relativeHostPath(workspace, tree2.hostRoot);
  if (root === ".") return (path) => path.slice(1) || ".";
  if (fromHostPath(workspace, tree2.hostRoot)) return (path) => path === ROOT ? root : root + path;
  return (path) => relativeHostPath(workspace, tree2.hostPath(path));
}
var Rows = class {
  constructor(project, workspace, rowFields, flags = {}) {
    this.project = project;
    this.rowFields = rowFields;
    this.flags = flags;
    this.dirOf = workspaceDirs(project, workspace);
  }
  project;
  rowFields;
  flags;
  dirOf;
  size = 0;
  fieldsOf = memoize((stack) => {
    const fields = evaluateRowFields(this.rowFields, this.project, stack);
    if (this.rowFields.length > 0) this.grow(JSON.stringify(fields).length, stack);
    return fields;
  });
  single(stack) {
    const { name, path, id, tags } = stack;
    this.grow(
      tags.reduce((size, tag) => size + tag.length, name.length),
      stack
    );
    return { key: this.keyOf([stack]), name, dir: this.dirOf(path), id, tags, ...this.extras(stack, [stack]) };
  }
  /** The stacks have equal `row-fields`. */
  batch(first, stacks) {
    const name = abridge(first.name, LONGEST_BATCH_NAME) + (stacks.length > 1 ? ` and ${stacks.length - 1} more` : "");
    return {
      key: this.keyOf(stacks),
      name,
      dirs: stacks.map(({ path }) => this.dirOf(path)),
      ...this.extras(first, stacks)
    };
  }
  /** An output is one string, which cannot be streamed as the array is. */
  grow(size, { where }) {
    this.size += size;
    if (this.size > LIMITS.rows.most) throw new LimitProblem("The matrix", LIMITS.rows, where);
  }
  extras(first, stacks) {
    const flags = Object.entries(this.flags).map(([name, holds]) => [
      name,
      stacks.some(holds)
    ]);
    return flags.length > 0 ? { ...Object.fromEntries(flags), ...this.fieldsOf(first) } : this.fieldsOf(first);
  }
  /** From paths in the repository, so that two projects in it share no key. */
  keyOf(stacks) {
    const prefix = this.project.repository?.prefix ?? ROOT;
    return rowKey(stacks.map(({ path }) => prefix === ROOT ? path : import_node_path3.posix.join(prefix, `.${path}`)));
  }
};

// src/output/matrices.ts
var USE_WAVES = "Set max-waves, and run the waves output one after another.";
var MatrixBuilder = class {
  constructor(graph, options, warn, flags) {
    this.graph = graph;
    this.options = options;
    this.warn = warn;
    this.rows = new Rows(graph.project, options.workspace, options.rowFields, flags);
  }
  graph;
  options;
  warn;
  rows;
  matrix(stacks) {
    const { runOrder, maxJobs, maxWaves } = this.options;
    if (!runOrder) return this.unordered(stacks);
    const groups = orderedGroups(this.graph.order(), stacks);
    if (maxJobs !== void 0) return this.orderedBatches(stacks, groups, maxJobs);
    const ordered = groups.find(({ length: length2 }) => length2 > 1);
    if (ordered && maxWaves === void 0) {
      const example = formatChain(splitIntoWaves(this.graph.order(), ordered).longestChain.slice(0, 2));
      this.warn(
        `GitHub runs a matrix's rows in parallel, but some of these are ordered (${example}). ${USE_WAVES}`
      );
    }
    return this.unordered(stacks);
  }
  waves(stacks, most) {
    const { waves, longestChain } = splitIntoWaves(this.graph.order(), stacks);
    if (waves.length <= most) return waves.map((wave) => this.unordered(wave));
    throw new OptionError(
      `The order needs ${waves.length} waves, but max-waves is ${most}. The longest chain is ${formatChain(longestChain)}. Raise max-waves, and add a job for each further wave.`
    );
  }
  unordered(stacks) {
    const { maxJobs } = this.options;
    if (maxJobs === void 0) return { include: stacks.map((stack) => this.rows.single(stack)) };
    return this.toMatrix(
      this.pack(
        stacks.map((stack) => [stack]),
        maxJobs
      ),
      stacks
    );
  }
  orderedBatches(stacks, groups, maxJobs) {
    const usesWaves = this.options.maxWaves !== void 0;
    const mixed = groups.map((group) => [...Map.groupBy(group, this.kindOf).values()]).find(({ length: length2 }) => length2 > 1);
    if (mixed) {
      const [one, other] = mixed.map(([stack]) => quote(stack?.path ?? ""));
      const conflict = `The order ties ${one} to ${other}, but their row-fields differ, so they cannot share a batch`;
      if (!usesWaves) throw new OptionError(`${conflict}. ${USE_WAVES}`);
      this.warn(`${conflict}. The rows of matrix are not safe in parallel: use the waves output.`);
      return this.unordered(stacks);
    }
    const batches = this.pack(groups, maxJobs);
    const largest = groups.reduce((most, { length: length2 }) => Math.max(most, length2), 0);
    const others = (stacks.length - largest) / Math.max(1, batches.length - 1);
    if (!usesWaves && maxJobs > 1 && largest > 2 * others + 2) {
      this.warn(`The order keeps ${largest} of the ${stacks.length} stacks in one batch. ${USE_WAVES}`);
    }
    return this.toMatrix(batches, stacks);
  }
  kindOf = (stack) => stack && this.options.rowFields.length > 0 ? JSON.stringify(this.rows.fieldsOf(stack)) : "";
  pack(units, maxJobs) {
    const kinds = [...Map.groupBy(units, ([first]) => this.kindOf(first)).values()];
    if (kinds.length <= maxJobs) return packBatches(kinds, maxJobs);
    throw new OptionError(
      `row-fields has ${kinds.length} different values and a batch never mixes them, but max-jobs is ${maxJobs}. Raise max-jobs, or use fields that more stacks share.`
    );
  }
  /** Batches, and the stacks inside each, follow the order of `stacks`. */
  toMatrix(batches, stacks) {
    const batchOf = new Map(batches.flatMap((batch) => batch.map((stack) => [stack, batch])));
    const inOrder = [...Map.groupBy(stacks, (stack) => batchOf.get(stack)).values()];
    return {
      include: inOrder.flatMap((batch) => batch[0] ? [this.rows.batch(batch[0], batch)] : [])
    };
  }
};
function buildMatrices(graph, stacks, options, warn, flags) {
  const builder = new MatrixBuilder(graph, options, warn, flags);
  const waves = options.maxWaves === void 0 ? void 0 : builder.waves(stacks, options.maxWaves);
  return { matrix: builder.matrix(stacks), waves };
}
var MOST_MATRIX_ROWS = 256;
var MOST_OUTPUT_BYTES = 1e6;
function warnOfGitHubLimits(outputs, warn) {
  let bytes = 0;
  for (const [name, output] of Object.entries(outputs)) {
    if (!output) continue;
    bytes += 2 * Buffer.byteLength(JSON.stringify(output));
    const rows = [output].flat().reduce((most, { include }) => Math.max(most, include.length), 0);
    if (rows <= MOST_MATRIX_ROWS) continue;
    const remedy = name === "deleted" ? "Loop over its rows in one job." : "Set max-jobs to pack the stacks into batches.";
    warn(
      `The ${name} output has a matrix of ${plural(rows, "row")}, and GitHub runs at most ${MOST_MATRIX_ROWS}. ${remedy}`
    );
  }
  if (bytes <= MOST_OUTPUT_BYTES) return;
  warn(
    `The matrices together count as ${(bytes / 1e6).toFixed(1)} MB, and GitHub allows a job 1 MB of outputs. Pass on only the one that you use, set max-jobs, narrow the selection, or upload the file as an artifact.`
  );
}

// src/options/table.ts
init_problem();
var SHARED = {
  workingDirectory: {
    kind: "text",
    value: "DIR",
    short: "C",
    alias: "chdir",
    description: "Where to look for the project; only stacks at or below it are listed"
  },
  root: { kind: "text", value: "DIR", description: "The project's root, instead of git's top level" },
  runOrder: { kind: "boolean", description: "Put the stacks in run order" },
  rowFields: {
    kind: "lines",
    value: "HCL",
    description: "HCL attributes that are evaluated for each stack and added to its row"
  },
  maxJobs: {
    kind: "integer",
    value: "N",
    description: "Pack the stacks into at most this many batch rows, 1 to 256"
  },
  maxWaves: {
    kind: "integer",
    value: "N",
    description: "Emit ordered waves, and fail if more than this many are needed"
  },
  outputFile: { kind: "text", value: "FILE", description: "Where to write the JSON array" },
  summary: { kind: "boolean", actionOnly: true, description: "Write the job summary" }
};
var LIST_OPTIONS = {
  changed: { kind: "boolean", short: "c", description: "List only the changed stacks" },
  includeChangeStatus: { kind: "boolean", description: "Say of each stack whether it changed, and why" },
  base: {
    kind: "text",
    value: "REV",
    short: "B",
    alias: "git-change-base",
    description: "What to compare with: a branch, SHA, tag, HEAD~n or last-success"
  },
  ignorePaths: {
    kind: "lines",
    value: "GLOB",
    description: "Globs from the project's root for files that are no changes"
  },
  enableChangeDetection: {
    kind: "lines",
    value: "MODE",
    description: "Count git-untracked or git-uncommitted files, whatever the project says"
  },
  disableChangeDetection: {
    kind: "lines",
    value: "MODE",
    description: "Do not count git-untracked or git-uncommitted files"
  },
  tags: {
    kind: "lines",
    value: "QUERY",
    description: "List only stacks with these tags; a:b is AND, a,b is OR"
  },
  noTags: { kind: "lines", value: "TAGS", description: "Leave out stacks with any of these tags" },
  dependencyFilters: {
    kind: "lines",
    value: "NAMES",
    description: "Terramate's dependency filters, such as include-all-dependents"
  },
  includeWanted: { kind: "boolean", description: "Also select stacks through wants and wanted_by" },
  includeHostDir: { kind: "boolean", description: "Add file system paths to every path object" },
  includeCloudStatus: { kind: "boolean", description: "Add each stack's status in Terramate Cloud" },
  status: {
    kind: "text",
    value: "STATUS",
    description: "List only stacks with this status in Terramate Cloud"
  },
  deploymentStatus: {
    kind: "text",
    value: "STATUS",
    description: "List only stacks with this deployment status in Terramate Cloud"
  },
  driftStatus: {
    kind: "text",
    value: "STATUS",
    description: "List only stacks with this drift status in Terramate Cloud"
  },
  target: { kind: "text", value: "NAME", description: "The deployment target in Terramate Cloud" },
  ...SHARED,
  token: {
    kind: "text",
    actionOnly: true,
    description: "For fetching the base and for last-success; sent only to this GitHub server"
  }
};
var PLANS_OPTIONS = {
  file: {
    kind: "text",
    value: "FILE",
    description: "The list action's JSON array: the stacks that must have a plan"
  },
  plansDirectory: { kind: "text", value: "DIR", description: "Where the plans were written or downloaded" },
  planFile: { kind: "text", value: "NAME", description: "The name of each stack's output of show -json" },
  ...SHARED,
  workingDirectory: { ...SHARED.workingDirectory, description: "Where to look for the project" }
};
var inputName = (key2) => key2.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
function parseValue(name, { kind }, text2) {
  if (kind === "boolean") {
    if (/^(true|false)$/i.test(text2)) return text2.toLowerCase() === "true";
    throw new OptionError(`${name}: ${quote(text2)} is neither true nor false.`);
  }
  if (kind !== "integer") return text2;
  if (/^\d+$/.test(text2)) return Number(text2);
  throw new OptionError(`${name}: ${quote(text2)} is no whole number.`);
}
function parseOptions(table2, textOf4) {
  const options = {};
  for (const [key2, option] of Object.entries(table2)) {
    const name = inputName(key2);
    const text2 = textOf4(name, option)?.trim();
    if (text2) options[key2] = parseValue(name, option, text2);
  }
  return options;
}

// src/options/request.ts
var textOf = (value) => [value ?? []].flat().join("\n");
function count(name, value, most = Infinity) {
  if (value === void 0 || Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new OptionError(
    `${name}: ${value} is out of range. Use a whole number from 1${most < Infinity ? ` to ${most}` : ""}.`
  );
}
function sharedRequest(options, workspace) {
  const rowFields = textOf(options.rowFields);
  return {
    workspace,
    runOrder: options.runOrder ?? false,
    rowFields: rowFields ? parseRowFields(rowFields) : [],
    maxJobs: count("max-jobs", options.maxJobs, MOST_MATRIX_ROWS),
    maxWaves: count("max-waves", options.maxWaves),
    outputFile: options.outputFile ? (0, import_node_path4.resolve)(workspace, options.outputFile) : void 0
  };
}
function plansRequest(options, workspace) {
  if (!options.file)
    throw new OptionError("file is required. Give it the JSON array that the list action wrote.");
  return {
    ...sharedRequest(options, workspace),
    file: (0, import_node_path4.resolve)(workspace, options.file),
    plansDirectory: (0, import_node_path4.resolve)(workspace, options.plansDirectory ?? "."),
    planFile: options.planFile ?? "plan.json"
  };
}

// src/pipeline/review.ts
init_text();

// src/graph/index.ts
init_memo();

// src/graph/edges.ts
init_memo();

// src/terragrunt/edges.ts
init_memo();
init_paths();
init_problem();

// src/terraform/estimates.ts
init_file_tree();
init_problem();
init_error();
init_numbers();
init_values();

// src/terraform/targets.ts
init_file_tree();
init_glob();
init_memo();
init_paths();
var HOLE = "\0";
function resolveInside(tree2, path) {
  try {
    return tree2.resolve(path);
  } catch (error2) {
    if (error2 instanceof OutsideProblem) return void 0;
    throw error2;
  }
}

// src/terraform/estimates.ts
var UnknownProblem = class extends Problem {
};
var certain = (value) => ({ options: [value] });
var unknown = (doubt) => ({ options: [HOLE], doubt });
var unknowable = (what) => new UnknownProblem(`Only running the code could tell ${what}.`);
var isFault = (doubt) => doubt instanceof HclError || doubt instanceof OutsideProblem;
var isVague = (option) => typeof option === "string" && option.includes(HOLE);
function valueOf2({ options, doubt }) {
  if (doubt) throw doubt;
  return options[0] ?? null;
}
function oneOf(estimates, doubt) {
  if (estimates.length < 2) return estimates[0] ?? { options: [], doubt };
  return { options: [...new Set(estimates.flatMap(({ options }) => options))], doubt };
}
var textsOf = ({ options }) => options.filter((option) => typeof option === "string" || typeof option === "boolean" || isNumber(option)).map((option) => isNumber(option) ? formatNumber(option) : String(option));
var bind = (scope, variables) => ({
  ...scope,
  bound: (name) => variables.get(name)?.() ?? scope.bound?.(name),
  variable(name) {
    const estimate2 = variables.get(name)?.();
    return estimate2 ? valueOf2(estimate2) : scope.variable(name);
  }
});
var LIST = "list";
var Outline = class {
  constructor(name, attributes2, doubt, unnamed = []) {
    this.name = name;
    this.attributes = attributes2;
    this.doubt = doubt;
    this.unnamed = unnamed;
  }
  name;
  attributes;
  doubt;
  unnamed;
  kind = "lazy";
  known = /* @__PURE__ */ new Map();
  keys() {
    if (this.doubt) throw this.doubt;
    return this.attributes.keys();
  }
  get(key2) {
    const estimate2 = this.estimate(key2);
    return estimate2 && valueOf2(estimate2);
  }
  estimate(key2) {
    const make = this.attributes.get(key2);
    if (!make) return void 0;
    if (this.known.has(key2)) {
      return this.known.get(key2) ?? unknown(new HclError(`${this.name}.${key2} refers to itself. Break the cycle.`));
    }
    this.known.set(key2, void 0);
    try {
      const estimate2 = make();
      this.known.set(key2, estimate2);
      return estimate2;
    } catch (error2) {
      this.known.delete(key2);
      throw error2;
    }
  }
};
function attempt(work) {
  try {
    return certain(work());
  } catch (error2) {
    if (isRecoverable(error2)) return unknown(error2);
    throw error2;
  }
}
function child(option, key2) {
  if (option instanceof Outline) return option.estimate(key2);
  if (isLazy(option)) return attempt(() => option.get(key2) ?? null);
  const found = isMapping(option) ? option.entries.get(key2) : isSequence(option) ? option.items[Number(key2)] : void 0;
  return found === void 0 ? void 0 : certain(found);
}
var unnamedIn = (option) => option instanceof Outline ? option.unnamed : [];
function membersOf2(option, doubt) {
  const anything = () => unknown(doubt());
  if (isVague(option)) return [{ key: anything(), value: anything }];
  if (isSequence(option)) {
    return option.items.map((item, position) => ({
      key: certain(option.kind === "set" ? item : position),
      value: () => certain(item)
    }));
  }
  const named = option instanceof Outline ? option.attributes : isMapping(option) ? option.entries : void 0;
  const members = [...named?.keys() ?? (isLazy(option) ? option.keys() : [])].map((key2) => ({
    key: certain(key2),
    value: () => child(option, key2) ?? anything()
  }));
  return [...members, ...unnamedIn(option).map((value) => ({ key: anything(), value }))];
}
function select(target, key2, doubt) {
  const found = target.options.flatMap(
    (option) => textsOf(key2).flatMap((name) => {
      if (isVague(option) || isVague(name)) return membersOf2(option, () => doubt).map(({ value }) => value());
      return [child(option, name) ?? [], unnamedIn(option).map((value) => value())].flat();
    })
  );
  return target.doubt ?? key2.doubt ? found.map(({ options }) => ({ options, doubt })) : found;
}

// src/terraform/outlines.ts
init_memo();
init_values();
function elementsOf2(collection) {
  const doubt = once(() => collection.doubt ?? unknowable("the keys of this collection"));
  return collection.options.flatMap((option) => membersOf2(option, doubt));
}
var isList = (option) => option instanceof Outline ? option.name === LIST : isSequence(option);
var tupleOf = (items, doubt) => ({
  options: [new Outline(LIST, new Map(items.map((item, position) => [String(position), item])), doubt)]
});
var bagOf = (items, doubt) => ({
  options: [new Outline(LIST, /* @__PURE__ */ new Map(), doubt, items)],
  doubt
});
function layered(groups, doubt) {
  const candidates = /* @__PURE__ */ new Map();
  const unnamed = [];
  let complete = true;
  for (const [members, sure] of groups) {
    complete &&= sure && members.every(({ key: key2 }) => !key2.doubt);
    for (const { key: key2, value } of members) {
      for (const text2 of textsOf(key2)) {
        if (isVague(text2)) unnamed.push(value);
        else if (sure && !key2.doubt) candidates.set(text2, [value]);
        else cached(candidates, text2, () => []).push(value);
      }
    }
  }
  const attributes2 = /* @__PURE__ */ new Map();
  for (const [key2, values] of candidates)
    attributes2.set(
      key2,
      () => oneOf(
        values.map((value) => value()),
        doubt
      )
    );
  return { options: [new Outline("object", attributes2, doubt, unnamed)], doubt: complete ? void 0 : doubt };
}
var objectOf = (members, doubt, sure) => layered([[members, sure]], doubt);
var merged = (objects, doubt) => layered(
  objects.map((object2) => [elementsOf2(object2), !object2.doubt]),
  doubt
);
function flattened(items, doubt) {
  return items.flatMap(
    (item) => item().options.flatMap((option) => {
      if (!isList(option)) return () => ({ options: [option], doubt: isVague(option) ? doubt : void 0 });
      return flattened(
        membersOf2(option, () => doubt).map(({ value }) => value),
        doubt
      );
    })
  );
}
function withHoles(option, doubt) {
  if (!(option instanceof Outline)) return option;
  if (!isList(option) || option.unnamed.length > 0) return HOLE;
  const items = membersOf2(option, () => doubt).map(({ value }) => {
    const [only, other] = value().options;
    return only === void 0 || other !== void 0 || isLazy(only) ? HOLE : only;
  });
  return tuple(items);
}

// src/terragrunt/config.ts
init_file_tree();

// src/base/lists.ts
function gather(items, find3) {
  const all = [];
  const add = (one) => void all.push(one);
  items.forEach((item) => find3(item).forEach(add));
  return all;
}

// src/terragrunt/config.ts
init_memo();
init_paths();
init_problem();
init_error();
init_tree();

// src/terraform/estimate.ts
init_arguments();
init_evaluate();
init_values();
var MOST_COMBINATIONS = 1024;
var KEEP_HOLES = new Set(
  "abspath pathexpand format join tostring lower upper replace trim trimspace trimprefix trimsuffix chomp find_in_parent_folders".split(
    " "
  )
);
var CHOOSE = /* @__PURE__ */ new Set(["try", "coalesce", "coalescelist", "sensitive", "nonsensitive", "tomap"]);
var GATHER = /* @__PURE__ */ new Set([
  "concat",
  "flatten",
  "toset",
  "tolist",
  "distinct",
  "compact",
  "sort",
  "reverse",
  "setunion",
  "values"
]);
function estimate(expression2, scope) {
  if (expression2.kind === "literal") return certain(expression2.value);
  const exact = attempt(() => evaluateLazily(expression2, scope));
  const { doubt } = exact;
  if (!doubt) return exact;
  const rough = scope.budget.within(() => piecewise(expression2, scope, doubt));
  scope.budget.spend(rough.options.length);
  return rough.options.length > 0 ? rough : exact;
}
function turnsOf({ keyName, valueName, collection }, scope) {
  return elementsOf2(estimate(collection, scope)).map(({ key: key2, value }) => {
    scope.budget.spend(1);
    return bind(
      scope,
      /* @__PURE__ */ new Map([
        [keyName ?? "", () => key2],
        [valueName, value]
      ])
    );
  });
}
function combinations(parts, hole) {
  const lists = [...parts];
  while (lists.reduce((count2, list) => count2 * list.length, 1) > MOST_COMBINATIONS) {
    const longest = lists.reduce((a, b) => b.length > a.length ? b : a);
    lists.forEach((list, position) => list.length === longest.length && (lists[position] = [hole]));
  }
  let rows = [[]];
  for (const list of lists) {
    const [only] = list;
    if (list.length === 1 && only !== void 0) for (const row of rows) row.push(only);
    else rows = rows.flatMap((row) => list.map((item) => [...row, item]));
  }
  return rows;
}
function piecewise(expression2, scope, doubt) {
  const of = (part) => estimate(part, scope);
  switch (expression2.kind) {
    case "variable":
      return scope.bound?.(expression2.name) ?? unknown(doubt);
    case "template": {
      const options = combinations(
        expression2.parts.map((part) => textsOf(of(part))),
        HOLE
      ).map((texts2) => {
        const size = texts2.reduce((sum2, text2) => sum2 + text2.length, 0);
        checkSize(size);
        scope.budget.spendOnSize(size);
        return texts2.join("");
      });
      return { options, doubt };
    }
    case "conditional": {
      const { options, doubt: open2 } = of(expression2.condition);
      if (!open2 && typeof options[0] === "boolean")
        return of(options[0] ? expression2.whenTrue : expression2.whenFalse);
      return oneOf([of(expression2.whenTrue), of(expression2.whenFalse)], doubt);
    }
    case "traversal":
      return traverse2(of(expression2.target), expression2.steps, scope, doubt);
    case "tuple":
      return tupleOf(
        expression2.items.map((item) => () => of(item)),
        doubt
      );
    case "object":
      return objectOf(
        expression2.items.map(({ key: key2, value }) => ({ key: of(key2), value: () => of(value) })),
        doubt,
        true
      );
    case "for": {
      const { key: key2, value, loop } = expression2;
      const turns = turnsOf(loop, scope);
      if (!key2)
        return bagOf(
          turns.map((turn) => () => estimate(value, turn)),
          doubt
        );
      if (expression2.grouped) return unknown(doubt);
      return objectOf(
        turns.map((turn) => ({ key: estimate(key2, turn), value: () => estimate(value, turn) })),
        doubt,
        false
      );
    }
    case "call":
      return expression2.expand && expression2.name !== "merge" ? unknown(doubt) : call2(expression2, scope, doubt);
    default:
      return unknown(doubt);
  }
}
function traverse2(target, steps, scope, doubt) {
  for (const step of steps) {
    if (step.kind === "splat") {
      target = bagOf(
        elementsOf2(target).map(
          ({ value }) => () => traverse2(value(), step.each, scope, doubt)
        ),
        doubt
      );
    } else {
      target = oneOf(
        select(target, step.kind === "member" ? certain(step.name) : estimate(step.key, scope), doubt),
        doubt
      );
    }
  }
  return target;
}
function call2(expression2, scope, doubt) {
  const name = expression2.name.replace(/^(tm_|core::)/, "");
  const args = expression2.args.map((argument2) => estimate(argument2, scope));
  const [first = unknown(doubt), second = unknown(doubt), third] = args;
  if (CHOOSE.has(name)) return oneOf(args, doubt);
  if (GATHER.has(name)) {
    const values = args.flatMap(elementsOf2).map(({ value }) => value);
    return bagOf(name === "flatten" ? flattened(values, doubt) : values, doubt);
  }
  if (name === "get_env") return { options: [...args[1]?.options ?? [], HOLE], doubt };
  if (name === "merge") {
    const spread = expression2.expand ? elementsOf2(args.pop() ?? first).map(({ value }) => ({ ...value(), doubt })) : [];
    return merged([...args, ...spread], doubt);
  }
  if (name === "lookup" || name === "element") {
    const found = select(first, name === "lookup" ? second : unknown(doubt), doubt);
    if (first.doubt ?? second.doubt) return { ...oneOf(third ? [...found, third] : found, doubt), doubt };
    return oneOf(found.length === 0 && third ? [third] : found, doubt);
  }
  const callee = scope.function(expression2.name);
  if (!callee || callee.lazy || args.length < callee.arity[0] || args.length > callee.arity[1])
    return unknown(doubt);
  const keeps = KEEP_HOLES.has(name);
  const lists = args.map(
    ({ options: options2 }) => keeps ? options2.map((option) => withHoles(option, doubt)) : options2
  );
  const options = combinations(lists, HOLE).flatMap((operands) => {
    scope.budget.spend(1);
    if (!keeps && operands.some(isVague)) return HOLE;
    return attempt(
      () => callee.call(new Arguments(scope, operands.length, (position) => operands[position] ?? null))
    ).options;
  });
  return { options: [...new Set(options)], doubt };
}

// src/terragrunt/functions.ts
init_file_tree();
init_paths();
init_problem();
init_error();

// src/hcl/functions/json.ts
init_libraries();

// src/hcl/budget.ts
init_limits();
init_memo();
var BYTES_PER_STEP = 32;
var STEPS_PER_FAILURE = 50;
var STEPS_PER_MICROSECOND = 3;
var isStackOverflow = (error2) => error2.message?.endsWith("Maximum call stack size exceeded") === true;
var Budget = class {
  spent = 0;
  expressionStart = 0;
  depth = 0;
  spend(steps) {
    this.spent += steps;
    if (this.depth > 0 && this.spent - this.expressionStart > LIMITS.expressionSteps.most) {
      throw new LimitProblem("This expression", LIMITS.expressionSteps);
    }
    if (this.spent > LIMITS.runSteps.most) throw new LimitProblem("Evaluation", LIMITS.runSteps);
  }
  /** Pays for walking or building a value of this size. */
  spendOnSize(size) {
    this.spend(size / BYTES_PER_STEP);
  }
  /** Pays for an error that was caught. */
  spendOnFailure() {
    this.spend(STEPS_PER_FAILURE);
  }
  /** For a library call whose work cannot be counted: pays for the time that it took. */
  timed(work) {
    const start = process.cpuUsage();
    const result = work();
    const { user } = process.cpuUsage(start);
    this.spend(1 + user * STEPS_PER_MICROSECOND);
    return result;
  }
  /** An expression that needs another, as a global needs a global, pays for both. */
  within(work) {
    if (this.depth === 0) this.expressionStart = this.spent;
    if (this.depth >= LIMITS.nesting.most) throw new LimitProblem("This chain of references", LIMITS.nesting);
    this.depth++;
    try {
      return work();
    } catch (error2) {
      if (this.depth === 1 && isStackOverflow(error2)) {
        throw new LimitProblem("This expression", LIMITS.nesting);
      }
      throw error2;
    } finally {
      this.depth--;
    }
  }
};
function oncePerRun(make) {
  const runs2 = /* @__PURE__ */ new WeakMap();
  return (text2, budget) => {
    const results = cached(runs2, budget, () => /* @__PURE__ */ new Map());
    return cached(results, text2, () => make(text2, budget));
  };
}

// src/hcl/functions/json.ts
init_convert();
init_error();
init_numbers();
init_values();

// src/hcl/functions/parsed-data.ts
init_limits();
init_problem();
init_error();
init_unicode();
init_values();
function parsing(format2, parse2) {
  try {
    return parse2();
  } catch (error2) {
    if (isStackOverflow(error2)) throw new LimitProblem(`This ${format2}`, LIMITS.nesting);
    throw new HclError(`The text is not ${format2}: ${quote(messageOf(error2))}.`);
  }
}
function fromData(data, scalar, depth = 0) {
  if (depth > LIMITS.nesting.most) throw new LimitProblem("A value", LIMITS.nesting);
  if (typeof data === "string") return normalized(data);
  if (data === null || typeof data === "boolean") return data;
  const inner = (item) => fromData(item, scalar, depth + 1);
  if (Array.isArray(data)) return tuple(data.map(inner));
  return scalar(data) ?? object(new Map(Object.entries(data).map(([key2, item]) => [normalized(key2), inner(item)])));
}

// src/hcl/functions/json.ts
var ESCAPED_BY_GO = /[<>&\u2028\u2029]/g;
function encodeJson(value) {
  if (isSequence(value)) return `[${value.items.map(encodeJson).join(",")}]`;
  if (isMapping(value)) {
    const entries = sortedEntries(value).map(([key2, item]) => `${encodeJson(key2)}:${encodeJson(item)}`);
    return `{${entries.join(",")}}`;
  }
  if (!isNumber(value)) {
    return JSON.stringify(value).replace(
      ESCAPED_BY_GO,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`
    );
  }
  if (isInfinite(value)) throw new HclError("JSON has no infinite numbers.");
  return formatNumber(value);
}
var decodeJson = oncePerRun((text2, budget) => {
  const { LosslessNumber, parse: parse2 } = losslessJson();
  budget.spend(text2.length);
  const data = parsing("JSON", () => parse2(text2, null, { onDuplicateKey: ({ newValue }) => newValue }));
  return fromData(data, (item) => item instanceof LosslessNumber ? asNumber(item.value) : void 0);
});

// src/terragrunt/functions.ts
init_values();

// src/terraform/functions.ts
init_memo();

// src/hcl/functions/arithmetic.ts
init_limits();
init_problem();
init_convert();
init_error();
init_numbers();
init_values();
init_table();
var DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
var CASELESS_DIGITS = 36;
var exactly = (method) => taking(1, (args) => {
  const number2 = args.number(0);
  return typeof number2 === "number" ? Math[method](number2) : fromDecimal(number2.decimal[method]());
});
var inFloats = (compute2) => taking(2, (args) => {
  const float2 = (index2) => toDecimal(args.number(index2)).toNumber();
  return fromDecimal(toDecimal(compute2(float2(0), float2(1))));
});
var extreme = (sign) => atLeast(
  1,
  (args) => args.rest(0, (index2) => args.number(index2)).reduce((best, number2) => compareNumbers(number2, best) === sign ? number2 : best)
);
function parseint(args) {
  const text2 = args.value(0);
  const base = args.integer(1);
  if (typeof text2 !== "string") throw new HclError(`Expected a string, but found ${describe(text2)}.`);
  if (base < 2 || base > DIGITS.length) throw new HclError(`The base must be from 2 to ${DIGITS.length}.`);
  if (text2.length > LIMITS.exponent.most) throw new LimitProblem("A number", LIMITS.exponent);
  const unsigned = text2.replace(/^[+-]/, "");
  const digits = Array.from(
    base > CASELESS_DIGITS ? unsigned : unsigned.toLowerCase(),
    (digit) => DIGITS.indexOf(digit)
  );
  if (digits.length === 0 || digits.some((digit) => digit < 0 || digit >= base)) {
    throw new HclError(`${quote(text2)} is no whole number in base ${base}.`);
  }
  const magnitude2 = digits.reduce((sum2, digit) => sum2 * BigInt(base) + BigInt(digit), 0n);
  return asNumber(String(text2.startsWith("-") ? -magnitude2 : magnitude2));
}
var ARITHMETIC = {
  abs: exactly("abs"),
  ceil: exactly("ceil"),
  floor: exactly("floor"),
  log: inFloats((number2, base) => Math.log(number2) / Math.log(base)),
  max: extreme(1),
  min: extreme(-1),
  parseint: thorough(taking(2, parseint)),
  pow: inFloats(Math.pow),
  signum: taking(1, (args) => Math.sign(args.integer(0))),
  sum: taking(1, (args) => {
    const { items } = args.sequence(0);
    if (items.length === 0) throw new HclError("The list is empty.");
    return items.map(asNumber).reduce((sum2, number2) => calculate("+", sum2, number2, args.scope.budget));
  })
};

// src/hcl/functions/control.ts
init_convert();
init_error();
init_table();
function attempt2(args, index2) {
  try {
    return args.operand(index2);
  } catch (error2) {
    if (!(error2 instanceof HclError)) throw error2;
    args.scope.budget.spendOnFailure();
    return error2;
  }
}
function firstThatWorks(args) {
  for (let index2 = 0; index2 < args.length - 1; index2++) {
    const result = attempt2(args, index2);
    if (!(result instanceof HclError)) return result;
  }
  return args.operand(args.length - 1);
}
var TERNARY = {
  arity: [3, 3],
  lazy: true,
  call: (args) => args.operand(asBoolean(args.operand(0)) ? 1 : 2)
};
var CONTROL = {
  try: { arity: [1, Infinity], lazy: true, call: firstThatWorks },
  can: { arity: [1, 1], lazy: true, call: (args) => !(attempt2(args, 0) instanceof HclError) },
  coalesce: atLeast(1, (args) => {
    const values = args.rest(0, (index2) => args.nullable(index2));
    const type = unify(values.map(typeOf));
    if (!type) throw new HclError("All arguments must have one type.");
    const found = values.find((value) => value !== null && value !== "");
    if (found === void 0) throw new HclError("Every argument is null or an empty string.");
    return convert(found, type);
  }),
  coalescelist: atLeast(1, (args) => {
    const found = args.rest(0, (index2) => args.ordered(index2)).find(({ items }) => items.length > 0);
    if (!found) throw new HclError("Every argument is empty.");
    return found;
  })
};

// src/hcl/functions/conversions.ts
init_convert();
init_error();
init_table();
var convertingTo = (type) => taking(1, (args) => convert(args.nullable(0), type));
var removed = (replacement) => atLeast(0, () => {
  throw new HclError(`This function was removed. Use ${replacement} instead.`);
});
var CONVERSIONS = {
  list: removed("[\u2026]"),
  map: removed("{\u2026}"),
  tobool: convertingTo("bool"),
  tolist: convertingTo({ kind: "list", element: "dynamic" }),
  tomap: convertingTo({ kind: "map", element: "dynamic" }),
  tonumber: convertingTo("number"),
  toset: thorough(convertingTo({ kind: "set", element: "dynamic" })),
  tostring: convertingTo("string")
};

// src/hcl/functions/encodings.ts
init_libraries();
init_limits();
init_problem();
init_error();
init_values();
init_bytes();

// src/hcl/functions/csv.ts
init_text();
init_error();
init_values();
var FIELD = /(?:"((?:[^"]|"")*)"|([^",\n]*))(,|\n+|$)/y;
function rowsOf(text2) {
  const rows = [];
  let row = [];
  FIELD.lastIndex = text2.search(/[^\n]|$/);
  while (FIELD.lastIndex < text2.length || row.length > 0) {
    const [, quoted3, bare = "", end] = FIELD.exec(text2) ?? [];
    if (end === void 0)
      throw new HclError(`Row ${rows.length + 1} of the CSV has a stray or unclosed quote.`);
    row.push(quoted3?.replaceAll('""', '"') ?? bare);
    if (end !== ",") {
      rows.push(row);
      row = [];
    }
  }
  return rows;
}
var decodeCsv = oncePerRun((text2, budget) => {
  budget.spend(text2.length * 2);
  const [header, ...rows] = rowsOf(withUnixNewlines(text2));
  if (!header || new Set(header).size < header.length) {
    throw new HclError("The CSV must start with a row of distinct column names.");
  }
  const records = rows.map((row, index2) => {
    if (row.length !== header.length) {
      throw new HclError(`Row ${index2 + 2} of the CSV has ${row.length} fields, not ${header.length}.`);
    }
    return object(new Map(header.map((name, column) => [name, row[column] ?? ""])));
  });
  return sequence("list", records, {
    kind: "object",
    attributes: new Map(header.map((name) => [name, "string"]))
  });
});

// src/hcl/functions/encodings.ts
init_table();

// src/hcl/functions/yaml-decode.ts
init_libraries();
init_limits();
init_problem();
init_convert();
init_error();
init_numbers();
init_unicode();
init_values();
init_bytes();

// src/hcl/functions/timestamps.ts
init_problem();
init_error();
var RFC_3339 = /^(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
var padded = (number2, digits = 2) => String(number2).padStart(digits, "0");
function timestampOf(match) {
  if (!match) return void 0;
  const [, year, month, day, hour = 0, minute = 0, second = 0, fraction = ".", zone = "Z"] = match;
  const two = (field) => padded(Number(field));
  const written = `${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}:${two(second)}.000Z`;
  const clock = new Date(written);
  const [hours, minutes] = [Number(zone.slice(1, 3)), Number(zone.slice(4))];
  if (clock.toJSON() !== written || hours > 23 || minutes > 59) return void 0;
  const offset = (zone.startsWith("-") ? -1 : 1) * (hours * 60 + minutes);
  return { clock, nanoseconds: Number(fraction.slice(1, 10).padEnd(9, "0")), offset };
}
function parseTimestamp(text2) {
  const timestamp = timestampOf(RFC_3339.exec(text2));
  if (!timestamp) throw new HclError(`${quote(text2)} is no timestamp such as "2024-12-31T23:59:00Z".`);
  return timestamp;
}
var formatOffset = (offset, separator) => `${offset < 0 ? "-" : "+"}${padded(Math.floor(Math.abs(offset) / 60))}${separator}${padded(Math.abs(offset) % 60)}`;
var formatTimestamp = ({ clock, offset }) => clock.toISOString().replace(/^\+0*|\.\d+Z$/g, "") + (offset === 0 ? "Z" : formatOffset(offset, ":"));

// src/hcl/functions/yaml-decode.ts
var STEPS_PER_TOKEN = 8;
var CORE_TAG = "tag:yaml.org,2002:";
var TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
var FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
var NULL = /^(|~|null|Null|NULL)$/;
var INFINITY = /^[+-]?\.(inf|Inf|INF)$/;
var BASED_INTEGER = /^0(o[0-7]{1,22}|x[\da-fA-F]{1,16})$/;
var DATE = /^(\d{4})-(\d\d?)-(\d\d?)(?:(?:[Tt](?=.*[Z+-])| +(?!.*[Z+-]))(\d\d?):(\d\d?):(\d\d?)([.,]\d+)?(Z|[+-]\d\d:\d\d)?)?$/;
function plainValue(text2) {
  if (TRUE.test(text2) || FALSE.test(text2)) return TRUE.test(text2);
  if (NULL.test(text2)) return null;
  if (INFINITY.test(text2)) return infinity(text2.startsWith("-"));
  if (/^\.(nan|NaN|NAN)$/.test(text2)) throw new HclError("HCL has no value for .nan.");
  if (BASED_INTEGER.test(text2)) return asNumber(BigInt(text2).toString());
  const date = timestampOf(DATE.exec(text2));
  return date ? formatTimestamp(date) : parseNumber(text2) ?? text2;
}
function scalarValue({ source = "", type, tag }) {
  const text2 = normalized(source);
  if (tag === void 0) {
    if (type?.startsWith("QUOTE")) return text2;
    return convert(plainValue(text2), type === "PLAIN" ? "dynamic" : "string");
  }
  const name = tag.replace(CORE_TAG, "");
  if (name === "binary") fromBase64(text2);
  if (name === "str" || name === "binary") return text2;
  if (name === "null") return null;
  const value = plainValue(text2.replaceAll("_", ""));
  const fits = name === "timestamp" ? DATE.test(text2) : name === "bool" ? typeof value === "boolean" : /^(int|float)$/.test(name) && isNumber(value);
  if (!fits) throw new HclError(`Cannot read ${quote(text2)} with the tag ${quote(tag)}.`);
  return type?.startsWith("QUOTE") ? text2 : value;
}
function nodeValue(node, anchors, budget) {
  const { isAlias, isCollection, isMap, isScalar } = yaml();
  if (isAlias(node)) {
    const value2 = anchors.get(node.source);
    if (value2 === void 0)
      throw new HclError(`The alias ${quote(node.source)} has no complete anchor before it.`);
    return value2;
  }
  if (!isScalar(node) && !isCollection(node)) return null;
  if (node.anchor) anchors.delete(node.anchor);
  let value;
  if (isScalar(node)) {
    value = scalarValue(node);
  } else if (node.tag && node.tag !== CORE_TAG + (isMap(node) ? "map" : "seq")) {
    throw new HclError(`The tag ${quote(node.tag)} is not supported.`);
  } else if (isMap(node)) {
    const entries = /* @__PURE__ */ new Map();
    for (const { key: key2, value: item } of node.items) {
      if (!isScalar(key2)) throw new HclError("The keys of a mapping must be strings.");
      const name = asString(scalarValue(key2));
      const entry = nodeValue(item, anchors, budget);
      const added = name === "<<" ? asMapping(entry).entries : /* @__PURE__ */ new Map([[name, entry]]);
      budget.spend(added.size);
      for (const [addedKey, addedValue] of added) entries.set(addedKey, addedValue);
    }
    value = object(entries);
  } else {
    value = tuple(node.items.map((item) => nodeValue(item, anchors, budget)));
  }
  if (node.anchor) anchors.set(node.anchor, value);
  return value;
}
var decodeYaml = oncePerRun((text2, budget) => {
  budget.spend(text2.length);
  const { Composer, Lexer, Parser } = yaml();
  const parser = new Parser();
  const tokens = [];
  for (const lexeme of new Lexer().lex(text2)) {
    budget.spend(STEPS_PER_TOKEN);
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > LIMITS.nesting.most) throw new LimitProblem("This YAML", LIMITS.nesting);
  }
  tokens.push(...parser.end());
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false, resolveKnownTags: false });
  const [document, second] = composer.compose(tokens);
  if (!document || second) throw new HclError("The text must hold exactly one YAML document.");
  const [error2] = document.errors;
  if (error2) {
    const line = text2.slice(0, error2.pos[0]).split("\n").length;
    const closed = /[\]}]/.test(text2.slice(error2.pos[0]));
    const Kind = closed && error2.message.includes("sufficiently indented") ? ConfigError : HclError;
    throw new Kind(`The text is not YAML at its line ${line}: ${quote(error2.message)}.`);
  }
  return nodeValue(document.contents, /* @__PURE__ */ new Map(), budget);
});

// src/hcl/functions/yaml-encode.ts
init_convert();
init_values();
var WIDTH = 80;
var LONGEST_SIMPLE_KEY = 128;
var UNPRINTABLE = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
var ESCAPED = /["\\\u2028\u2029]|[^ -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu;
var SHORT_ESCAPES = '\x000\x07a\bb	t\nn\vv\ff\rr\x1Be""\\\\\x85N\u2028L\u2029P';
function escape(character) {
  const short = SHORT_ESCAPES.indexOf(character);
  if (short >= 0) return `\\${SHORT_ESCAPES[short + 1]}`;
  const code2 = character.codePointAt(0) ?? 0;
  const [letter, digits] = code2 <= 255 ? ["x", 2] : code2 <= 65535 ? ["u", 4] : ["U", 8];
  return `\\${letter}${code2.toString(16).toUpperCase().padStart(digits, "0")}`;
}
var YamlWriter = class {
  text = "";
  column = 0;
  node(value, indent2, afterKey = false) {
    const nested = isSequence(value) && value.items.length > 0 || isMapping(value) && value.entries.size > 0;
    if (afterKey && !nested) this.write(" ");
    if (!nested) {
      if (typeof value === "string") this.string(value, Math.max(indent2, 2));
      else
        this.write(
          isSequence(value) ? "[]" : isMapping(value) ? "{}" : value === null ? "null" : asString(value)
        );
    } else if (isSequence(value)) {
      const margin = afterKey ? indent2 - 2 : indent2;
      value.items.forEach((item, index2) => {
        if (afterKey || index2 > 0) this.startLine(margin);
        this.write("- ");
        this.node(item, margin + 2);
      });
    } else {
      sortedEntries(value).forEach(([key2, item], index2) => {
        if (afterKey || index2 > 0) this.startLine(indent2);
        this.entry(key2, item, indent2);
      });
    }
  }
  startLine(indent2) {
    if (this.column > 0) this.text += "\n";
    this.column = 0;
    this.write(" ".repeat(indent2));
  }
  entry(key2, value, indent2) {
    const simple = Buffer.byteLength(key2) <= LONGEST_SIMPLE_KEY && !/[\n\r\x85\u2028\u2029]/.test(key2);
    if (simple) {
      this.write(`"${key2.replace(ESCAPED, escape)}":`);
    } else {
      this.write("? ");
      this.string(key2, indent2 + 2);
      this.startLine(indent2);
      this.write(": ");
    }
    this.node(value, indent2 + 2, simple);
  }
  string(text2, indent2) {
    if (text2.includes("\n") && !UNPRINTABLE.test(text2) && !/ (\n|$)/.test(text2))
      return this.block(text2, indent2);
    this.write('"');
    const words = text2.replace(ESCAPED, escape).split(/(?<=[^ ]) (?!$)/);
    words.forEach((word, index2) => {
      if (index2 > 0 && this.column > WIDTH) {
        this.startLine(indent2);
        if (word.startsWith(" ")) this.write("\\");
      } else if (index2 > 0) {
        this.write(" ");
      }
      this.write(word);
    });
    this.write('"');
  }
  block(text2, indent2) {
    const chomping = !text2.endsWith("\n") ? "-" : text2 === "\n" || text2.endsWith("\n\n") ? "+" : "";
    this.write(`|${/^[ \n]/.test(text2) ? "2" : ""}${chomping}`);
    for (const line of text2.split("\n")) {
      this.text += "\n";
      this.column = 0;
      if (line !== "") this.write(" ".repeat(indent2) + line);
    }
  }
  write(text2) {
    this.text += text2;
    this.column += text2.length;
    checkSize(this.text.length);
  }
};
function encodeYaml(value) {
  const writer = new YamlWriter();
  writer.node(value, 0);
  writer.startLine(0);
  const plain2 = typeof value !== "string" && !isSequence(value) && !isMapping(value);
  return plain2 ? `${writer.text}...
` : writer.text;
}

// src/hcl/functions/encodings.ts
var CHARSETS = /* @__PURE__ */ new Map([
  ["UTF-8", { encoding: "utf8" }],
  ["UTF-16LE", { encoding: "utf16le" }],
  ["UTF-16BE", { encoding: "utf16le", bigEndian: true }],
  ["ISO-8859-1", { encoding: "latin1" }]
]);
function charsetOf(args) {
  const name = args.string(1);
  const charset = CHARSETS.get(name.toUpperCase());
  if (!charset) throw unsupported(`${quote(name)} is none of ${[...CHARSETS.keys()].join(", ")}`);
  return charset;
}
function textencodebase64(args) {
  const [text2, { encoding, bigEndian }] = [args.string(0), charsetOf(args)];
  const bytes = Buffer.from(text2, encoding);
  if (bytes.toString(encoding) !== text2) throw new HclError("The encoding lacks some characters of the text.");
  return base64(bigEndian ? bytes.swap16() : bytes);
}
function textdecodebase64(args) {
  const [bytes, { encoding, bigEndian }] = [fromBase64(args.string(0)), charsetOf(args)];
  const whole = encoding !== "utf16le" || bytes.length % 2 === 0;
  const text2 = whole ? (bigEndian ? bytes.swap16() : bytes).toString(encoding) : "\uFFFD";
  if (/[\ufffd\ud800-\udfff]/u.test(text2)) throw new HclError("The bytes are no text in this encoding.");
  return text2;
}
function gunzip(text2) {
  const bytes = fromBase64(text2);
  let plain2;
  try {
    plain2 = zlib().gunzipSync(bytes, { maxOutputLength: LIMITS.valueSize.most });
  } catch (error2) {
    if (error2.code === "ERR_BUFFER_TOO_LARGE") checkSize(Infinity);
    throw new HclError("The content is not gzip.");
  }
  return plain2.toString();
}
function urldecode(text2) {
  if (/%(?![\da-f]{2})/i.test(text2))
    throw new HclError(`${quote(text2)} has a % without two hex digits after it.`);
  return text2.replaceAll("+", " ").replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}
function urlencode(text2) {
  return new URLSearchParams([["", text2]]).toString().slice(1).replaceAll("*", "%2A").replaceAll("%7E", "~");
}
var ENCODINGS = {
  base64decode: ofString((text2) => utf8(fromBase64(text2))),
  base64encode: ofString(base64),
  base64gunzip: ofString(gunzip),
  base64gzip: ofString((text2, { scope }) => base64(scope.budget.timed(() => zlib().gzipSync(text2)))),
  csvdecode: ofString((text2, { scope }) => decodeCsv(text2, scope.budget)),
  jsondecode: ofString((text2, { scope }) => decodeJson(text2, scope.budget)),
  jsonencode: thorough(taking(1, (args) => encodeJson(args.nullable(0)))),
  textdecodebase64: taking(2, textdecodebase64),
  textencodebase64: taking(2, textencodebase64),
  urldecode: thorough(ofString(urldecode)),
  urlencode: thorough(ofString(urlencode)),
  yamldecode: ofString((text2, { scope }) => decodeYaml(text2, scope.budget)),
  yamlencode: thorough(taking(1, (args) => encodeYaml(args.nullable(0))))
};

// src/hcl/functions/files.ts
var import_node_path5 = require("node:path");
init_file_tree();
init_glob();
init_limits();
init_paths();
init_problem();
init_text();
init_convert();
init_error();
init_bytes();
init_table();
var STEPS_PER_READ = 50;
var STEPS_PER_ENTRY = 4;
var WILDCARD = /[*?[{\\]/;
var HOME = /^~($|[/\\])/;
function projectPath(written, { files, budget }, directory = files.directory) {
  budget.spend(written.length);
  const path = HOME.test(written) ? void 0 : files.tree.fromHost(directory, written);
  if (path !== void 0) return path;
  throw new OutsideProblem(`${quote(written)} is outside the project. Keep the file in the project.`);
}
function find(written, scope) {
  const { files } = scope;
  const path = projectPath(written, scope);
  files.onRead?.(path);
  const found = files.tree.resolve(path);
  if (found.kind === "file" || found.kind === "missing") return found;
  throw new HclError(`${quote(written)} is not a regular file.`);
}
function readFile(written, scope) {
  const { path, kind } = find(written, scope);
  if (kind === "missing")
    throw new HclError(`${quote(written)} does not exist. Correct the path, or add the file.`);
  const bytes = scope.files.tree.readBytes(path);
  scope.budget.spend(STEPS_PER_READ);
  scope.budget.spendOnSize(bytes.length);
  return { path, bytes };
}
function readTextFile(written, scope) {
  const { path, bytes } = readFile(written, scope);
  utf8(bytes);
  return { path, text: decodeText(bytes) };
}
function fileset(args) {
  const { files, budget } = args.scope;
  const base = projectPath(args.string(0), args.scope);
  const segments = import_node_path5.posix.normalize(`./${args.string(1)}`).split("/");
  const wild = segments.findIndex((segment) => WILDCARD.test(segment));
  const pattern = segments.splice(wild).join("/");
  const start = projectPath(segments.join("/"), args.scope, base);
  files.onRead?.(start, pattern);
  if (pattern.length > LIMITS.regex.most) throw new LimitProblem("This pattern", LIMITS.regex);
  if (pattern === "") return setOf([], "string");
  const matches2 = budget.timed(() => globMatcher(pattern, { braces: true, globstar: true }));
  const found = [];
  const visit = (directory, levels, above) => {
    const stored = files.tree.resolve(directory).path;
    if (above.includes(stored)) return;
    for (const [name, listed] of files.tree.list(stored)) {
      budget.spend(STEPS_PER_ENTRY);
      const path = childPath(directory, name);
      const matched = listed !== "directory" && budget.timed(() => matches2(relativePath(start, path)));
      if (!matched && levels === 1) continue;
      const kind = listed === "symlink" ? files.tree.resolve(path).kind : listed;
      if (kind === "file" && matched) found.push(relativePath(base, path).normalize());
      if (kind === "directory" && levels > 1) visit(path, levels - 1, [...above, stored]);
      if (found.length > LIMITS.globMatches.most) throw new LimitProblem(quote(pattern), LIMITS.globMatches);
    }
  };
  visit(start, pattern.includes("**") ? Infinity : pattern.split("/").length, []);
  return setOf(found, "string");
}
var clean = (path) => import_node_path5.posix.normalize(path).replace(/(?<=.)\/$/s, "");
var hashing = (algorithm, encoding) => ofString((path, { scope }) => digest(algorithm, readFile(path, scope).bytes).toString(encoding));
var FILES = {
  abspath: thorough(
    ofString(
      (path, { scope: { files } }) => clean(withSlashes((0, import_node_path5.isAbsolute)(path) ? path : `${files.tree.hostPath(files.directory)}/${path}`))
    )
  ),
  basename: ofString((path) => import_node_path5.posix.basename(path) || (path === "" ? "." : "/")),
  dirname: thorough(ofString((path) => clean(path.slice(0, path.lastIndexOf("/") + 1)))),
  file: ofString((path, { scope }) => readTextFile(path, scope).text),
  filebase64: ofString((path, { scope }) => base64(readFile(path, scope).bytes)),
  filebase64sha256: hashing("sha256", "base64"),
  filebase64sha512: hashing("sha512", "base64"),
  fileexists: ofString((path, { scope }) => find(path, scope).kind === "file"),
  filemd5: hashing("md5", "hex"),
  fileset: taking(2, fileset),
  filesha1: hashing("sha1", "hex"),
  filesha256: hashing("sha256", "hex"),
  filesha512: hashing("sha512", "hex"),
  pathexpand: ofString((path) => {
    if (path.startsWith("~")) throw unsupported('"~" differs from one machine to the next');
    return path;
  })
};

// src/hcl/functions/format.ts
init_limits();
init_problem();
init_convert();
init_error();
init_numbers();
init_unicode();
init_values();
init_graphemes();
init_table();
var STEPS_PER_VERB = 4;
var VERB = /%(?:%|([0#+ -]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z]))?/g;
var RADIXES = {
  b: [2, "0b"],
  o: [8, "0"],
  d: [10, ""],
  x: [16, "0x"],
  X: [16, "0x"]
};
var scientific = (number2, digits) => number2.toExponential(digits).replace(/e([+-])(\d)$/, "e$10$2");
function general(number2, precision) {
  const rounded2 = precision === void 0 ? number2 : number2.toSignificantDigits(precision || 1);
  const limit = precision === void 0 ? 6 : precision || 1;
  return rounded2.e < -4 || rounded2.e >= limit ? scientific(rounded2) : rounded2.toFixed();
}
function signed(negative, prefix, digits, { flags, width }, zeros) {
  const start = (negative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "") + prefix;
  if (zeros && flags.includes("0")) return start + digits.padStart(width - start.length, "0");
  return flags.includes("-") ? (start + digits).padEnd(width) : (start + digits).padStart(width);
}
function integer(number2, verb, [radix, prefix]) {
  const { flags, precision, letter } = verb;
  if (precision === 0 && number2 === 0n) return "";
  const digits = (number2 < 0n ? -number2 : number2).toString(radix).padStart(precision ?? 0, "0");
  const zeros = precision === void 0 && !flags.includes("-");
  const text2 = signed(number2 < 0n, flags.includes("#") ? prefix : "", digits, verb, zeros);
  return letter === "X" ? text2.toUpperCase() : text2;
}
function float(number2, verb) {
  const { letter, precision } = verb;
  const decimal = toDecimal(number2);
  if (isInfinite(number2))
    return signed(decimal.isNegative(), "", "Inf", { ...verb, flags: `${verb.flags}+` }, false);
  const magnitude2 = decimal.abs();
  const digits = letter === "f" ? magnitude2.toFixed(precision ?? 6) : letter === "e" || letter === "E" ? scientific(magnitude2, precision ?? 6) : general(magnitude2, precision);
  return signed(decimal.isNegative(), "", letter < "a" ? digits.toUpperCase() : digits, verb, true);
}
function plain(value) {
  if (!isNumber(value)) return typeof value === "string" ? value : encodeJson(value);
  return isInfinite(value) ? formatNumber(value) : general(toDecimal(value), void 0);
}
function apply(verb, value, budget) {
  const { flags, width, precision, letter } = verb;
  const pad = (text2) => {
    const missing2 = width && Math.max(0, width - graphemes(text2, budget).length);
    const padding = (flags.includes("0") ? "0" : " ").repeat(missing2);
    return flags.includes("-") ? text2 + padding : padding + text2;
  };
  if (letter === "v") return pad(flags.includes("#") ? encodeJson(value) : plain(value));
  if (letter === "t") return String(asBoolean(value));
  if (letter === "s" || letter === "q") {
    const text2 = precision ? sliceGraphemes(asString(value), budget, 0, precision) : asString(value);
    return pad(letter === "q" ? encodeJson(text2) : text2);
  }
  if ((precision ?? 0) > LIMITS.exponent.most) throw new LimitProblem("A number", LIMITS.exponent);
  const radix = RADIXES[letter];
  if (radix) return integer(toBigInt(asNumber(value)), verb, radix);
  if ("eEfgG".includes(letter)) return float(asNumber(value), verb);
  throw new HclError(`There is no verb %${letter}.`);
}
function format(template, values, budget) {
  let result = "";
  let copied = 0;
  let next = 1;
  let highest = 0;
  for (const {
    0: written,
    1: flags = "",
    2: width,
    3: precision,
    4: position,
    5: letter,
    index: index2
  } of template.matchAll(VERB)) {
    budget.spend(STEPS_PER_VERB);
    result += template.slice(copied, index2);
    copied = index2 + written.length;
    if (written === "%%") {
      result += "%";
      continue;
    }
    if (!letter) throw new HclError(`${quote(template)} has a % that starts no verb. Write %% for the sign.`);
    const wanted = position ? Number(position) : next;
    const value = values[wanted - 1];
    if (value === void 0) throw new HclError(`There is no argument for ${quote(written)}.`);
    const verb = {
      flags,
      letter,
      width: Number(width ?? 0),
      precision: precision === void 0 ? void 0 : Number(precision)
    };
    checkSize(result.length + verb.width);
    budget.spendOnSize(sizeOf(value));
    result += apply(verb, value, budget);
    highest = Math.max(highest, wanted);
    next = wanted + 1;
  }
  if (highest < values.length) throw new HclError(`${quote(template)} does not use all the arguments.`);
  return result + template.slice(copied);
}
var valuesOf = (args) => args.rest(1, (index2) => args.nullable(index2));
function formatlist(args) {
  const { budget } = args.scope;
  const values = valuesOf(args);
  const [count2 = 1, another] = new Set(values.filter(isSequence).map(({ items }) => items.length));
  if (another !== void 0)
    throw new HclError(`The lists must be of one length, but have ${count2} and ${another} elements.`);
  let size = 0;
  const lines = Array.from({ length: count2 }, (_, index2) => {
    const row = values.map((value) => isSequence(value) ? value.items[index2] ?? null : value);
    const line = format(args.string(0), row, budget);
    budget.spend(row.length);
    checkSize(size += line.length);
    return normalized(line);
  });
  return stringList(lines);
}
var FORMAT = {
  format: atLeast(1, (args) => format(args.string(0), valuesOf(args), args.scope.budget)),
  formatlist: atLeast(1, formatlist)
};

// src/hcl/functions/hashes.ts
init_libraries();
init_problem();
init_error();
init_bytes();
init_table();
var NAMESPACES = new Map(Object.entries({ dns: 0, url: 1, oid: 2, x500: 4 }));
var UUID = /^(?:urn:uuid:|\{(?=.*\}$))?([\da-f]{32}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\}?$/i;
var hashing2 = (algorithm, encoding) => ofString((text2) => digest(algorithm, text2).toString(encoding));
function uuidv5(args) {
  const name = args.string(0);
  const known = NAMESPACES.get(name);
  const namespace = known === void 0 ? UUID.exec(name)?.[1] : `6ba7b81${known}-9dad-11d1-80b4-00c04fd430c8`;
  if (!namespace) throw new HclError(`${quote(name)} is no namespace. Use dns, url, oid, x500 or a UUID.`);
  const hash = digest(
    "sha1",
    Buffer.concat([Buffer.from(namespace.replaceAll("-", ""), "hex"), Buffer.from(args.string(1))])
  );
  hash.writeUInt8(hash.readUInt8(6) & 15 | 80, 6);
  hash.writeUInt8(hash.readUInt8(8) & 63 | 128, 8);
  return hash.toString("hex", 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
var HASHES = {
  base64sha256: hashing2("sha256", "base64"),
  base64sha512: hashing2("sha512", "base64"),
  bcrypt: refused("it makes a different secret each time"),
  md5: hashing2("md5", "hex"),
  rsadecrypt: refused("it would put a secret into the list of stacks"),
  sha1: hashing2("sha1", "hex"),
  sha256: hashing2("sha256", "hex"),
  sha512: hashing2("sha512", "hex"),
  uuid: taking(0, () => crypto().randomUUID()),
  uuidv5: taking(2, uuidv5)
};

// src/hcl/functions/hcl-codec.ts
init_problem();
init_convert();
init_error();
init_evaluate();
init_parse();
init_scanner();
init_unicode();
init_values();
init_table();
var escaped = unicodePattern(String.raw`["\\]|[$%](?=\{)|(?! )[\p{C}\p{Z}]`, "g");
function escape2(character) {
  if (character === "$" || character === "%") return character + character;
  if ('"\\\n\r	'.includes(character)) return JSON.stringify(character).slice(1, -1);
  const digits = (character.codePointAt(0) ?? 0).toString(16);
  return digits.length > 4 ? `\\U${digits.padStart(8, "0")}` : `\\u${digits.padStart(4, "0")}`;
}
var quoted = (text2) => `"${text2.replace(escaped(), escape2)}"`;
var spansLines = (value) => isSequence(value) || isMapping(value) && value.entries.size > 0;
function hclencode(args) {
  let text2 = "";
  const line = (indent2, content) => checkSize((text2 += `${indent2}${content}
`).length);
  function writeValue(value, indent2, before, after) {
    if (!spansLines(value)) {
      const scalar = typeof value === "string" ? quoted(value) : isMapping(value) ? "{}" : asString(value ?? "null");
      return line(indent2, before + scalar + after);
    }
    line(indent2, before + (isSequence(value) ? "[" : "{"));
    if (isSequence(value)) for (const item of value.items) writeValue(item, `${indent2}  `, "", ",");
    else if (isMapping(value)) writeEntries(value, `${indent2}  `);
    line(indent2, (isSequence(value) ? "]" : "}") + after);
  }
  function writeEntries(entries, indent2) {
    let run = [];
    const flush = () => {
      const width = run.reduce((widest, [key2]) => Math.max(widest, key2.length), 0);
      for (const [key2, value] of run) writeValue(value, indent2, `${key2.padEnd(width)} = `, "");
      run = [];
    };
    for (const [key2, value] of sortedEntries(entries)) {
      if (indent2 === "" && !isIdentifier(key2))
        throw new HclError(`${quote(key2)} is no name for an attribute.`);
      if (spansLines(value)) flush();
      run.push([isIdentifier(key2) ? key2 : quoted(key2), value]);
      if (spansLines(value)) flush();
    }
    flush();
  }
  writeEntries(args.mapping(0), "");
  return text2;
}
function hcldecode(text2, { scope }) {
  scope.budget.spend(text2.length);
  const { attributes: attributes2, blocks: blocks2 } = parseFile({ path: "the text", text: text2 });
  if (blocks2.length > 0) throw new HclError("The text may hold attributes, but no blocks.");
  const empty = { ...scope, variable: () => void 0, function: () => void 0 };
  return object(new Map(attributes2.map(({ name, expression: expression2 }) => [name, evaluate(expression2, empty)])));
}
var HCL_CODEC = {
  hcldecode: ofString((text2, args) => inText(() => hcldecode(text2, args))),
  hclencode: thorough(taking(1, hclencode))
};

// src/hcl/functions/index.ts
init_lists();

// src/hcl/functions/maps.ts
init_memo();
init_order();
init_access();
init_convert();
init_error();
init_values();
init_table();
function lookup(args) {
  const target = args.operand(0);
  const key2 = args.string(1);
  if (args.length === 2) return member(target, key2);
  if (isLazy(target)) {
    const found = target.get(key2);
    return found === void 0 ? args.operand(2) : found;
  }
  const { kind, entries, element } = asMapping(target);
  const fallback = kind === "map" ? convert(args.nullable(2), element) : args.operand(2);
  return entries.has(key2) ? member(target, key2) : fallback;
}
function merge(args) {
  const given = args.rest(0, (index2) => args.nullable(index2));
  const parts = given.filter((part) => part !== null).map(asMapping);
  const entries = /* @__PURE__ */ new Map();
  for (const part of parts) for (const [key2, value] of part.entries) entries.set(key2, value);
  const element = parts[0]?.element;
  const allOneMap = element && parts.length === given.length && parts.every((part) => part.kind === "map" && sameType(part.element, element));
  return allOneMap ? mapping("map", entries, element) : object(entries);
}
function transpose(args) {
  const owners = /* @__PURE__ */ new Map();
  for (const [key2, list] of sortedEntries(args.mapping(0))) {
    for (const item of asSequence(list).items) cached(owners, asString(item), () => []).push(key2);
  }
  const entries = new Map([...owners].map(([item, keys]) => [item, stringList(keys)]));
  return mapping("map", entries, { kind: "list", element: "string" });
}
function zipmap(args) {
  const keys = args.strings(0);
  const { kind, items, element } = args.ordered(1);
  if (keys.length !== items.length) {
    throw new HclError(`There are ${keys.length} keys, but ${items.length} values.`);
  }
  const entries = new Map(keys.map((key2, index2) => [key2, items[index2] ?? null]));
  return mapping(kind === "list" ? "map" : "object", entries, element);
}
var MAPS = {
  keys: taking(1, (args) => {
    const { kind, entries } = args.mapping(0);
    return (kind === "map" ? stringList : tuple)(sorted(entries.keys()));
  }),
  lookup: { arity: [2, 3], selects: true, call: lookup },
  merge: atLeast(0, merge),
  transpose: taking(1, transpose),
  values: taking(1, (args) => {
    const source = args.mapping(0);
    const values = sortedEntries(source).map(([, value]) => value);
    return sequence(source.kind === "map" ? "list" : "tuple", values, source.element);
  }),
  zipmap: taking(2, zipmap)
};

// src/hcl/functions/networks.ts
init_libraries();
init_problem();
init_error();
init_numbers();
init_values();
init_table();
var MOST_NEW_BITS = 32;
var STEPS_PER_ADDRESS = 20;
var CIDR = /^([\da-fA-F:.]{2,64})(?:\/(\d+))?$/;
var span = ({ bits, prefix }) => 1n << BigInt(bits - prefix);
function bytesOf(address2) {
  const { IPv4, IPv6 } = ipaddr();
  if (address2.includes(":")) return IPv6.isValid(address2) ? IPv6.parse(address2).toByteArray() : void 0;
  const decimal = address2.replace(/\b0+(?=\d)/g, "");
  return IPv4.isValidFourPartDecimal(decimal) ? IPv4.parse(decimal).toByteArray() : void 0;
}
function networkAt(args, index2, bare = false) {
  args.scope.budget.spend(STEPS_PER_ADDRESS);
  const text2 = args.string(index2);
  const [, address2 = "", length2] = CIDR.exec(text2) ?? [];
  const bytes = bytesOf(address2) ?? [];
  const bits = bytes.length * 8;
  const prefix = Number(length2 ?? (bare ? bits : Infinity));
  if (bits === 0 || prefix > bits) throw new HclError(`${quote(text2)} is no network such as "10.0.0.0/16".`);
  const value = bytes.reduce((sum2, byte) => sum2 << 8n | BigInt(byte), 0n);
  const hostBits = BigInt(bits - prefix);
  return { first: value >> hostBits << hostBits, bits, prefix };
}
var formatAddress = (address2, bits) => ipaddr().fromByteArray([...Buffer.from(address2.toString(16).padStart(bits / 4, "0"), "hex")]).toString();
var formatNetwork = ({ first, bits, prefix }) => `${formatAddress(first, bits)}/${prefix}`;
function narrowed(network, newBits) {
  const prefix = network.prefix + newBits;
  if (newBits < 0 || prefix > network.bits)
    throw new HclError(`A prefix of ${network.prefix} cannot grow by ${newBits} bits.`);
  return { ...network, prefix };
}
var contains = (outer, inner) => inner.first >= outer.first && inner.first + span(inner) <= outer.first + span(outer);
function subnetAt(network, shape, first) {
  if (contains(network, { ...shape, first })) return formatNetwork({ ...shape, first });
  throw new HclError(`${formatNetwork(network)} has no room for this /${shape.prefix}.`);
}
function cidrhost(args) {
  const network = networkAt(args, 0);
  const number2 = toBigInt(args.number(1));
  const offset = number2 < 0n ? span(network) + number2 : number2;
  if (offset < 0n || offset >= span(network))
    throw new HclError(`${formatNetwork(network)} has no host ${number2}.`);
  return formatAddress(network.first + offset, network.bits);
}
function cidrsubnets(args) {
  const network = networkAt(args, 0);
  let free = network.first;
  const subnets = args.rest(1, (index2) => {
    args.scope.budget.spend(STEPS_PER_ADDRESS);
    const newBits = args.integer(index2);
    if (newBits < 1 || newBits > MOST_NEW_BITS)
      throw new HclError(`Each subnet must add 1 to ${MOST_NEW_BITS} bits.`);
    const shape = narrowed(network, newBits);
    const size = span(shape);
    const first = (free + size - 1n) / size * size;
    free = first + size;
    return subnetAt(network, shape, first);
  });
  return stringList(subnets);
}
var NETWORKS = {
  cidrcontains: taking(2, (args) => {
    const [outer, inner] = [networkAt(args, 0), networkAt(args, 1, true)];
    if (outer.bits !== inner.bits) throw new HclError("Both arguments must be IPv4, or both IPv6.");
    return contains(outer, inner);
  }),
  cidrhost: taking(2, cidrhost),
  cidrnetmask: taking(1, (args) => {
    const network = networkAt(args, 0);
    if (network.bits !== 32) throw new HclError("Only an IPv4 network has a netmask.");
    return formatAddress((1n << 32n) - span(network), 32);
  }),
  cidrsubnet: taking(3, (args) => {
    const network = networkAt(args, 0);
    const shape = narrowed(network, args.integer(1));
    return subnetAt(network, shape, network.first + toBigInt(args.number(2)) * span(shape));
  }),
  cidrsubnets: atLeast(1, cidrsubnets)
};

// src/hcl/functions/regex.ts
init_libraries();
init_limits();
init_problem();
init_error();
init_unicode();
init_values();
init_table();
var MOST_REPEATS = 1e3;
var STEPS_PER_COPY = 4;
var STATES_PER_STEP = 8;
var REPEAT = /\{(?:\d*,)?(\d+),?\}/g;
var groupReference = unicodePattern(String.raw`\$(?:\$|\{([\p{L}\p{Nd}_]+)\}|([\p{L}\p{Nd}_]+))`, "g");
var compile = oncePerRun((pattern, budget) => {
  if (pattern.length > LIMITS.regex.most) throw new LimitProblem("This pattern", LIMITS.regex);
  const copies = [...pattern.matchAll(REPEAT)].reduce(
    (product, [, count2]) => product * (Number(count2) || 1),
    1
  );
  budget.spend(pattern.length * Math.min(copies, MOST_REPEATS) * STEPS_PER_COPY);
  const { RE2JS } = re2();
  return budget.timed(() => {
    try {
      return RE2JS.compile(pattern);
    } catch (error2) {
      throw new HclError(`${quote(pattern)} is no regular expression: ${quote(messageOf(error2))}.`);
    }
  });
});
function* matches(regex, text2, budget) {
  budget.spend(regex.programSize() * text2.length / STATES_PER_STEP);
  const matcher = regex.matcher(text2);
  let previousEnd = -1;
  for (let from = 0; from <= text2.length && budget.timed(() => matcher.find(from)); ) {
    const [start, end] = [matcher.start(), matcher.end()];
    if (end > previousEnd) yield matcher;
    previousEnd = end;
    from = end > start ? end : end + ((text2.codePointAt(end) ?? 0) > 65535 ? 2 : 1);
  }
}
function captures(regex) {
  const named = Object.entries(regex.namedGroups());
  const groups = Array.from({ length: regex.groupCount() }, (_, index2) => index2 + 1);
  if (groups.length === 0) return { type: "string", read: (match) => match.group() };
  if (named.length === 0) {
    return {
      type: { kind: "tuple", elements: groups.map(() => "string") },
      read: (match) => tuple(groups.map((group) => match.group(group)))
    };
  }
  if (named.length < groups.length) throw new HclError("Name all the groups of the pattern, or none.");
  return {
    type: { kind: "object", attributes: new Map(named.map(([name]) => [name, "string"])) },
    read: (match) => object(new Map(named.map(([name, group]) => [name, match.group(group)])))
  };
}
function replaceMatches(text2, pattern, replacement, budget) {
  const regex = compile(pattern, budget);
  const named = new Map(Object.entries(regex.namedGroups()));
  let result = "";
  let copied = 0;
  for (const match of matches(regex, text2, budget)) {
    budget.spend(replacement.length);
    let size = result.length;
    result += text2.slice(copied, match.start());
    result += replacement.replace(groupReference(), (_, braced, bare) => {
      const name = braced ?? bare;
      if (name === void 0) return "$";
      const group = /^(0|[1-9]\d*)$/.test(name) ? Number(name) : named.get(name) ?? Infinity;
      const captured = group <= regex.groupCount() && match.group(group) || "";
      checkSize(size += captured.length);
      return captured;
    });
    copied = match.end();
  }
  return result + text2.slice(copied);
}
var REGEX = {
  regex: taking(2, (args) => {
    const regex = compile(args.string(0), args.scope.budget);
    const { read: read2 } = captures(regex);
    for (const match of matches(regex, args.string(1), args.scope.budget)) return read2(match);
    throw new HclError("The pattern matches no part of the string.");
  }),
  regexall: taking(2, (args) => {
    const regex = compile(args.string(0), args.scope.budget);
    const { type, read: read2 } = captures(regex);
    let size = 0;
    const found = Array.from(matches(regex, args.string(1), args.scope.budget), (match) => {
      const value = read2(match);
      checkSize(size += sizeOf(value));
      return value;
    });
    return sequence("list", found, type);
  })
};

// src/hcl/functions/sets.ts
init_convert();
init_error();
init_values();
init_table();
function ofSets(args, combine) {
  const sets = args.rest(0, (index2) => args.sequence(index2)).map(({ items, element: element2 }) => setOf(items, element2));
  const element = unify(sets.map((set) => set.element));
  if (!element) throw new HclError("The elements of all sets must have one type.");
  return setOf(combine(sets.map(({ items }) => setOf(items, element).items)), element);
}
function sift(items, others, keepShared) {
  const prints = new Set(others.map(fingerprint));
  return items.filter((item) => prints.has(fingerprint(item)) === keepShared);
}
function setproduct(args) {
  const factors = args.rest(0, (index2) => args.list(index2));
  const count2 = factors.reduce((product, { items }) => items.length && product && product * items.length, 1);
  args.scope.budget.spend(count2 * (factors.length + 4));
  const size = factors.reduce((sum2, { size: size2, items }) => sum2 + (count2 && size2 / items.length * count2), 0);
  checkSize(size);
  const hasSet = factors.some((_, index2) => args.sequence(index2).kind === "set");
  if (hasSet) args.scope.budget.spend(size);
  const rows = Array.from({ length: count2 }, (_, row) => {
    let period = count2;
    return tuple(
      factors.map(({ items }) => items[Math.floor(row / (period /= items.length)) % items.length] ?? null)
    );
  });
  const element = { kind: "tuple", elements: factors.map((factor) => factor.element) };
  return hasSet ? setOf(rows, element) : sequence("list", rows, element);
}
var SETS = {
  setintersection: thorough(
    atLeast(1, (args) => ofSets(args, (sets) => sets.reduce((left, right) => sift(left, right, true))))
  ),
  setproduct: atLeast(2, setproduct),
  setsubtract: thorough(
    taking(2, (args) => ofSets(args, ([left = [], right = []]) => sift(left, right, false)))
  ),
  setunion: thorough(atLeast(1, (args) => ofSets(args, (sets) => sets.flat())))
};

// src/hcl/functions/slugs.ts
init_problem();
init_error();
init_values();

// src/hcl/functions/strings.ts
init_error();
init_unicode();
init_values();
init_graphemes();
init_table();
var NOT_ASCII = /[^\0-\x7f]/;
var SHORT_SEARCH = 128;
var space = unicodePattern(String.raw`\p{White_Space}`);
var wordStart = unicodePattern(String.raw`(?<=^|[^\w\x80-\u{10ffff}]|\p{White_Space})\p{L}`, "g");
function recase(text2, method, budget) {
  if (!NOT_ASCII.test(text2)) return text2[method]();
  budget.spend(text2.length);
  return Array.from(text2, (character) => {
    const mapped = character[method]();
    return mapped.length === character.length ? mapped : character === "\u0130" ? "i" : character;
  }).join("");
}
var lowerCase = (text2, budget) => recase(text2, "toLowerCase", budget);
function trimEnd(text2, unwanted) {
  let end = text2.length;
  while (end > 0) {
    const width = (text2.codePointAt(end - 2) ?? 0) > 65535 ? 2 : 1;
    if (!unwanted(text2.slice(end - width, end))) break;
    end -= width;
  }
  return text2.slice(0, end);
}
function trim(text2, unwanted) {
  let start = 0;
  for (const character of text2) {
    if (!unwanted(character)) break;
    start += character.length;
  }
  return trimEnd(text2.slice(start), unwanted);
}
var payForSearch = (text2, part, budget) => budget.spendOnSize(text2.length * Math.floor(part.length / SHORT_SEARCH));
function split(text2, separator, budget) {
  payForSearch(text2, separator, budget);
  if (separator === "") {
    budget.spend(text2.length);
    return Array.from(text2);
  }
  for (let at2 = text2.indexOf(separator); at2 >= 0; at2 = text2.indexOf(separator, at2 + separator.length)) {
    budget.spend(1);
  }
  return text2.split(separator);
}
function join(parts, separator) {
  checkSize(parts.reduce((size, part) => size + part.length, separator.length * (parts.length - 1)));
  return parts.join(separator);
}
function replace(args) {
  const [text2, wanted, replacement] = [args.string(0), args.string(1), args.string(2)];
  const { budget } = args.scope;
  if (wanted.length > 1 && wanted.startsWith("/") && wanted.endsWith("/")) {
    return replaceMatches(text2, wanted.slice(1, -1), replacement, budget);
  }
  const parts = split(text2, wanted, budget);
  return join(wanted === "" ? ["", ...parts, ""] : parts, replacement);
}
function indent(args) {
  const width = args.integer(0);
  if (width < 0) throw new HclError("The number of spaces must not be negative.");
  checkSize(width);
  return join(split(args.string(1), "\n", args.scope.budget), `
${" ".repeat(width)}`);
}
var ofTwoStrings = (call3) => taking(2, (args) => call3(args.string(0), args.string(1)));
var STRINGS = {
  chomp: ofString((text2) => trimEnd(text2, (character) => character === "\n" || character === "\r")),
  endswith: ofTwoStrings((text2, suffix) => text2.endsWith(suffix)),
  indent: taking(2, indent),
  join: atLeast(2, (args) => join(args.rest(1, (index2) => args.strings(index2)).flat(), args.string(0))),
  lower: ofString((text2, { scope }) => lowerCase(text2, scope.budget)),
  replace: taking(3, replace),
  split: taking(2, (args) => stringList(split(args.string(1), args.string(0), args.scope.budget))),
  startswith: ofTwoStrings((text2, prefix) => text2.startsWith(prefix)),
  strcontains: taking(2, (args) => {
    const [text2, part] = [args.string(0), args.string(1)];
    payForSearch(text2, part, args.scope.budget);
    return text2.includes(part);
  }),
  strrev: thorough(
    ofString((text2, { scope }) => Array.from(graphemes(text2, scope.budget)).reverse().join(""))
  ),
  substr: taking(3, (args) => {
    const [start, count2] = [args.integer(1), args.integer(2)];
    const rest = count2 < 0 || count2 === 0 && start < 0;
    return sliceGraphemes(args.string(0), args.scope.budget, start, rest ? Infinity : count2);
  }),
  title: thorough(
    ofString(
      (text2, { scope: { budget } }) => text2.replace(wordStart(), (letter) => recase(letter, "toUpperCase", budget))
    )
  ),
  trim: ofTwoStrings((text2, characters) => {
    const unwanted = new Set(characters);
    return trim(text2, (character) => unwanted.has(character));
  }),
  trimprefix: ofTwoStrings((text2, prefix) => text2.startsWith(prefix) ? text2.slice(prefix.length) : text2),
  trimspace: ofString((text2) => trim(text2, (character) => space().test(character))),
  trimsuffix: ofTwoStrings(
    (text2, suffix) => text2.endsWith(suffix) ? text2.slice(0, text2.length - suffix.length) : text2
  ),
  upper: ofString((text2, { scope }) => recase(text2, "toUpperCase", scope.budget))
};

// src/hcl/functions/slugs.ts
init_table();
function onlyStrings(list) {
  if (!isSequence(list) || list.kind === "set") {
    throw new HclError(`Expected a list of strings, but found ${describe(list)}.`);
  }
  return list.items.map((item) => {
    if (typeof item !== "string") throw new HclError(`Expected only strings, but found ${describe(item)}.`);
    return item;
  });
}
var eachString = (value, change2) => typeof value === "string" ? change2(value) : stringList(onlyStrings(value).map(change2));
var slug = (text2, budget) => lowerCase(text2, budget).replace(/[^a-z\d_]/gu, "-");
function unslug(args) {
  const { budget } = args.scope;
  const loosely = (text2) => lowerCase(text2, budget).replace(/-+/g, "-").replace(/-$/, "");
  const originals = Map.groupBy(onlyStrings(args.value(1)), (original) => loosely(slug(original, budget)));
  return eachString(args.value(0), (text2) => {
    const [original = text2, another] = originals.get(loosely(text2)) ?? [];
    if (another === void 0) return original;
    throw new HclError(`${quote(text2)} is the slug of both ${quote(original)} and ${quote(another)}.`);
  });
}
var SLUGS = {
  slug: thorough(taking(1, (args) => eachString(args.value(0), (text2) => slug(text2, args.scope.budget)))),
  unslug: thorough(taking(2, unslug))
};

// src/hcl/functions/index.ts
init_table();

// src/hcl/functions/templates.ts
init_memo();
init_problem();
init_error();
init_evaluate();
init_parse();
init_scanner();
init_table();
var parsedAt = oncePerRun(() => /* @__PURE__ */ new Map());
function render(source, args, functions) {
  const { files, budget } = args.scope;
  const variables = args.mapping(1).entries;
  for (const name of variables.keys()) {
    if (!isIdentifier(name)) throw new HclError(`${quote(name)} is no name for a template's variable.`);
  }
  const template = cached(parsedAt(source.path, budget), source.text, (text2) => {
    budget.spend(text2.length);
    return parseTemplate(source);
  });
  return evaluate(template, { variable: (name) => variables.get(name), function: functions, files, budget });
}
var templateFunctions = (functions) => ({
  templatefile: taking(2, (args) => render(readTextFile(args.string(0), args.scope), args, functions)),
  templatestring: taking(
    2,
    (args) => inText(() => render({ path: "the template", text: args.string(0) }, args, functions))
  )
});

// src/hcl/functions/time.ts
init_problem();
init_error();
init_table();
var MONTHS = "January February March April May June July August September October November December";
var WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
var DATE_TOKEN = /''|'(?:[^']|'')*'?|([a-zA-Z])\1*/g;
var DURATION_PART = /(?=\.?\d)(\d{0,19})(?:\.(\d{0,18})\d*)?(ns|[uµμ]s|ms|s|m|h)/gy;
var SECOND = 1000000000n;
var UNITS = {
  ns: 1n,
  ms: 1000000n,
  s: SECOND,
  m: 60n * SECOND,
  h: 3600n * SECOND
};
var MICROSECOND = 1000n;
function formsOf(letter, { clock, offset }) {
  const numeric = (number2) => [String(number2), padded(number2)];
  const named = (names, index2) => {
    const name = names.split(" ")[index2];
    return [name?.slice(0, 3), name];
  };
  const [year, month, hour] = [clock.getUTCFullYear(), clock.getUTCMonth(), clock.getUTCHours()];
  const [compact, separated] = [formatOffset(offset, ""), formatOffset(offset, ":")];
  const forms = {
    Y: [void 0, padded(year % 100), void 0, padded(year, 4)],
    M: [...numeric(month + 1), ...named(MONTHS, month)],
    D: numeric(clock.getUTCDate()),
    E: [void 0, void 0, ...named(WEEKDAYS, clock.getUTCDay())],
    h: numeric(hour),
    H: numeric(hour % 12 || 12),
    A: [void 0, hour < 12 ? "AM" : "PM"],
    a: [void 0, hour < 12 ? "am" : "pm"],
    m: numeric(clock.getUTCMinutes()),
    s: numeric(clock.getUTCSeconds()),
    Z: [offset === 0 ? "Z" : separated, void 0, offset === 0 ? "UTC" : compact, compact, separated]
  };
  return forms[letter] ?? [];
}
function formatdate(args) {
  const [layout, timestamp] = [args.string(0), parseTimestamp(args.string(1))];
  args.scope.budget.spend(layout.length * 20);
  return layout.replace(DATE_TOKEN, (token, letter) => {
    if (token === "''") return "'";
    if (letter === void 0) {
      if (token.length < 2 || !token.endsWith("'")) throw new HclError("A literal lacks its closing '.");
      return token.slice(1, -1).replaceAll("''", "'");
    }
    const form = formsOf(letter, timestamp)[token.length - 1];
    if (form === void 0) throw new HclError(`${quote(token)} is no part of a date. Put plain text in ''.`);
    return form;
  });
}
function parseDuration(text2) {
  const unsigned = text2.replace(/^[+-]/, "");
  let total = 0n;
  let read2 = 0;
  for (const [part, whole = "", fraction = "", unit = ""] of unsigned.matchAll(DURATION_PART)) {
    total += BigInt(whole + fraction) * (UNITS[unit] ?? MICROSECOND) / 10n ** BigInt(fraction.length);
    read2 += part.length;
  }
  if (unsigned !== "0" && (read2 === 0 || read2 < unsigned.length || total >= 2n ** 63n)) {
    throw new HclError(`${quote(text2)} is no duration such as "1h30m".`);
  }
  return text2.startsWith("-") ? -total : total;
}
function timeadd(args) {
  const { clock, nanoseconds, offset } = parseTimestamp(args.string(0));
  args.scope.budget.spend(args.string(1).length);
  const shift = BigInt(nanoseconds) + parseDuration(args.string(1));
  const seconds = Number(shift / SECOND) - (shift % SECOND < 0n ? 1 : 0);
  return formatTimestamp({ clock: new Date(clock.getTime() + seconds * 1e3), nanoseconds: 0, offset });
}
var instant = ({ clock, offset }) => clock.getTime() - offset * 6e4;
var TIME = {
  formatdate: taking(2, formatdate),
  timeadd: taking(2, timeadd),
  timecmp: taking(2, (args) => {
    const [a, b] = [parseTimestamp(args.string(0)), parseTimestamp(args.string(1))];
    return Math.sign(instant(a) - instant(b) || a.nanoseconds - b.nanoseconds);
  }),
  timestamp: taking(0, () => formatTimestamp({ clock: /* @__PURE__ */ new Date(), nanoseconds: 0, offset: 0 }))
};

// src/hcl/functions/toml.ts
init_libraries();
init_convert();
init_error();
init_numbers();
init_values();
init_table();
var STEPS_PER_CHARACTER2 = 4;
var decodeToml = oncePerRun((text2, budget) => {
  budget.spend(text2.length * STEPS_PER_CHARACTER2);
  const data = parsing("TOML", () => toml().parse(text2, { integersAsBigInt: true }));
  return fromData(data, (item) => {
    if (item instanceof Date) return item.toISOString().replace(/\.?0{1,3}(?<=\.\d{3})/, "");
    return typeof item === "number" || typeof item === "bigint" ? asNumber(String(item)) : void 0;
  });
});
var quoted2 = (text2) => /[^ -&(-~\x80-\uffff]/.test(text2.replaceAll("	", "")) ? JSON.stringify(text2) : `'${text2}'`;
var keyOf2 = (name) => /^[\w-]+$/.test(name) ? name : quoted2(name);
var present = (table2) => sortedEntries(table2).filter(([, value]) => value !== null);
var isTableList = (value) => isSequence(value) && value.items.length > 0 && value.items.every(isMapping);
function inline(value) {
  if (value === null) throw new HclError("TOML has no null.");
  if (isSequence(value)) return `[${value.items.map(inline).join(", ")}]`;
  if (isMapping(value))
    return `{${present(value).map(([key2, item]) => `${keyOf2(key2)} = ${inline(item)}`).join(", ")}}`;
  if (!isNumber(value)) return typeof value === "string" ? quoted2(value) : asString(value);
  const float2 = toDecimal(value).toNumber();
  if (!Number.isFinite(float2)) throw new HclError("The number is too large for TOML.");
  return Number.isInteger(float2) ? `${BigInt(float2)}.0` : toDecimal(float2).toFixed();
}
function encodeToml(root) {
  if (!isMapping(root)) return inline(root);
  let text2 = "";
  const write = (more) => checkSize((text2 += more).length);
  function writeTable(table2, header, prefix) {
    write(header);
    const entries = present(table2);
    const plain2 = entries.filter(([, value]) => !isMapping(value) && !isTableList(value));
    for (const [key2, value] of plain2) write(`${keyOf2(key2)} = ${inline(value)}
`);
    let gap = plain2.length > 0 ? "\n" : "";
    for (const [key2, value] of entries) {
      const path = prefix + keyOf2(key2);
      for (const inner of isMapping(value) ? [value] : isTableList(value) ? value.items : []) {
        writeTable(inner, isMapping(value) ? `${gap}[${path}]
` : `${gap}[[${path}]]
`, `${path}.`);
        gap = "\n";
      }
    }
  }
  writeTable(root, "", "");
  return text2;
}
var TOML = {
  tomldecode: ofString((text2, { scope }) => decodeToml(text2, scope.budget)),
  tomlencode: thorough(taking(1, (args) => encodeToml(args.value(0))))
};

// src/hcl/functions/trees.ts
init_order();
init_problem();
init_convert();
init_error();
init_unicode();
init_values();
init_table();
function parentsIn(pairs) {
  const parents = /* @__PURE__ */ new Map();
  for (const pair of pairs) {
    const { kind, items } = asSequence(pair);
    const [parent, child2] = items.map((item) => item === null ? null : asString(item));
    if (kind !== "tuple" || items.length !== 2 || !child2 || parent === "") {
      throw new HclError("Each pair must be [parent, child], with null as the parent of a root.");
    }
    if (parents.has(child2)) throw new HclError(`${quote(child2)} is a child twice.`);
    parents.set(child2, parent ?? null);
  }
  return parents;
}
function tree(args) {
  const parents = parentsIn(args.sequence(0).items);
  const children = Map.groupBy(sorted(parents.keys()).reverse(), (child2) => parents.get(child2));
  const paths = [];
  const pending = (children.get(null) ?? []).map((root) => [root]);
  let size = 0;
  for (let path; path = pending.pop(); ) {
    const list = stringList(path);
    checkSize(size += list.size);
    paths.push(list);
    for (const child2 of children.get(path.at(-1)) ?? []) {
      args.scope.budget.spend(path.length);
      pending.push([...path, child2]);
    }
  }
  if (paths.length < parents.size)
    throw new HclError("Some nodes lead to no root: a parent is unknown, or they form a cycle.");
  return sequence("list", paths, { kind: "list", element: "string" });
}
function joinlist(args) {
  let size = 0;
  const lines = args.ordered(1).items.map((list) => {
    const line = join(onlyStrings(list), args.string(0));
    checkSize(size += line.length);
    return normalized(line);
  });
  return stringList(lines);
}
var TREES = { joinlist: taking(2, joinlist), tree: taking(1, tree) };

// src/hcl/functions/versions.ts
init_order();
init_problem();
init_access();
init_convert();
init_error();
var STEPS_PER_CHARACTER3 = 4;
var VERSION = /^v?(\d+(?:\.\d+)*)(?:(?:-|(?=[A-Za-z~]))([\dA-Za-z~-]+(?:\.[\dA-Za-z~-]+)*))?(?:\+([\dA-Za-z~.-]+))?$/;
var STRICT_VERSION = /^\d+(\.\d+){0,2}([+-]|$)/;
var OPERATOR = /^(?:[<>!]=|~>|[<>=])?/;
function parseVersion(text2, strict) {
  const [, numbers, prerelease = "", metadata = ""] = VERSION.exec(text2) ?? [];
  if (!numbers || strict && !STRICT_VERSION.test(text2))
    throw new HclError(`${quote(text2)} is no version such as "1.2.3".`);
  return { segments: numbers.split(".").map(Number), prerelease, metadata };
}
function compareSegments(a, b, count2 = Math.max(a.segments.length, b.segments.length)) {
  for (let index2 = 0; index2 < count2; index2++) {
    const difference = (a.segments[index2] ?? 0) - (b.segments[index2] ?? 0);
    if (difference) return difference;
  }
  return 0;
}
function comparePrereleases(a, b, allowPrereleases) {
  if (a === "" || b === "") return b.length - a.length;
  const [left, right] = [a.split("."), b.split(".")];
  const index2 = [...left, void 0].findIndex((part, position) => part !== right[position]);
  if (index2 < 0) return 0;
  const lastShared = Math.min(left.length, right.length) - 1;
  if (allowPrereleases && index2 >= lastShared && left.length !== right.length)
    return left.length - right.length;
  const [x, y] = [left[index2], right[index2]];
  const numeric = (part) => /^\d+$/.test(part ?? "");
  if (x === void 0 || y === void 0) return (x === void 0 ? -1 : 1) * (numeric(x ?? y) ? 1 : -1);
  if (numeric(x) && numeric(y)) return Number(x) - Number(y);
  return numeric(x) ? -1 : numeric(y) ? 1 : bytewise(x, y);
}
function meets(version, constraint, allowPrereleases) {
  const operator = OPERATOR.exec(constraint)?.[0] ?? "";
  const bound = parseVersion(constraint.slice(operator.length).trimStart(), allowPrereleases);
  const release = compareSegments(version, bound);
  const order = release || comparePrereleases(version.prerelease, bound.prerelease, allowPrereleases);
  const same = order === 0 && (!allowPrereleases || version.metadata === bound.metadata);
  if (operator === "" || operator === "=") return same;
  if (operator === "!=") return !same;
  if (!allowPrereleases && version.prerelease && (!bound.prerelease || release !== 0)) return false;
  if (operator !== "~>")
    return order === 0 && operator.endsWith("=") || order !== 0 && order < 0 === operator.startsWith("<");
  const fixed = bound.segments.length - 1;
  if (order < 0) return false;
  if (!allowPrereleases) {
    const comparable = bound.segments.length <= Math.max(3, version.segments.length) && !bound.prerelease === !version.prerelease;
    return comparable && compareSegments(version, bound, fixed) === 0;
  }
  const next = bound.segments.slice(0, fixed || 1).map((segment, index2, { length: length2 }) => segment + Number(index2 === length2 - 1));
  const beyond = compareSegments(version, { ...bound, segments: next });
  return beyond < 0 || beyond === 0 && version.prerelease !== "";
}
function versionMatch(args) {
  const [text2, constraints] = [args.string(0), args.string(1)];
  const allowPrereleases = args.length > 2 && asBoolean(member(args.value(2), "allow_prereleases"));
  args.scope.budget.spend((text2.length + constraints.length) * STEPS_PER_CHARACTER3);
  if (/^v?[\d.]+[A-Za-z~]/.test(text2)) throw new HclError(`${quote(text2)} needs a "-" before its prerelease.`);
  const version = parseVersion(text2, allowPrereleases);
  const parts = constraints.split(",").map((part) => part.trim());
  if (allowPrereleases && parts.at(-1) === "") parts.pop();
  args.scope.budget.spend(parts.length * text2.length);
  return parts.map((part) => meets(version, part, allowPrereleases)).every(Boolean);
}
var VERSION_MATCH = { arity: [2, 3], call: versionMatch };

// src/hcl/functions/index.ts
var SHARED2 = {
  ...ARITHMETIC,
  ...CONTROL,
  ...CONVERSIONS,
  ...ENCODINGS,
  ...FILES,
  ...FORMAT,
  ...HASHES,
  ...LISTS,
  ...MAPS,
  ...NETWORKS,
  ...REGEX,
  ...SETS,
  ...STRINGS,
  ...TIME,
  ...templateFunctions(terraformFunction)
};
var unchanged = taking(1, (args) => args.operand(0));
var TERRAFORM_ONLY = {
  ephemeralasnull: unchanged,
  issensitive: refused("values carry no sensitivity"),
  nonsensitive: unchanged,
  plantimestamp: refused("there is no plan"),
  sensitive: unchanged
};
var TERRAMATE_ONLY = {
  ...HCL_CODEC,
  ...SLUGS,
  ...TOML,
  ...TREES,
  // Terramate has neither sensitive values nor a plan.
  issensitive: taking(1, () => false),
  plantimestamp: taking(0, () => "0001-01-01T00:00:00Z"),
  ternary: TERNARY,
  version_match: VERSION_MATCH
};
var find2 = (name, own) => Object.hasOwn(SHARED2, name) ? SHARED2[name] : Object.hasOwn(own, name) ? own[name] : void 0;
function terraformFunction(name) {
  return find2(name.replace(/^core::/, ""), TERRAFORM_ONLY);
}
var terramateFunction = (name) => name.startsWith("tm_") ? find2(name.slice(3), TERRAMATE_ONLY) : void 0;

// src/terraform/functions.ts
var UNKNOWN = {
  arity: [0, Infinity],
  lazy: true,
  call() {
    throw unknowable("its result");
  }
};
var analysedFunction = memoize((name) => terraformFunction(name) ?? UNKNOWN);

// src/terraform/module-scope.ts
init_memo();
init_paths();
init_values();

// src/terraform/module-code.ts
init_memo();
init_order();
init_paths();
init_problem();
init_parse();
init_tree();

// src/terraform/json-syntax.ts
init_limits();
init_error();
init_parse();
var SPACE2 = /[ \t\r\n]*/y;
var STRING_STOP = /["\\]/g;
var WORD2 = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
var JsonParser = class {
  constructor(source) {
    this.source = source;
  }
  source;
  position = 0;
  document() {
    const value = this.value(0);
    if (this.peek() !== void 0) this.fail("the end of the file");
    return value;
  }
  value(depth) {
    const { source } = this;
    const sign = this.peek();
    const start = this.position;
    if (depth > LIMITS.nesting.most) throw new LimitProblem("This code", LIMITS.nesting, { source, start });
    if (sign === '"') return this.template();
    if (sign === "[")
      return { source, start, kind: "tuple", items: this.list("]", () => this.value(depth + 1)) };
    if (sign === "{")
      return { source, start, kind: "object", items: this.list("}", () => this.item(depth + 1)) };
    WORD2.lastIndex = start;
    const text2 = WORD2.exec(source.text)?.[0] ?? this.fail("a value");
    this.position += text2.length;
    if (/\d/.test(text2)) return { source, start, kind: "number", text: text2 };
    return { source, start, kind: "literal", value: text2 === "null" ? null : text2 === "true" };
  }
  item(depth) {
    if (this.peek() !== '"') this.fail("a key in double quotes");
    const key2 = this.template();
    if (this.peek() !== ":") this.fail('":"');
    this.position++;
    return { key: key2, value: this.value(depth), ambiguous: false };
  }
  list(closer, read2) {
    const items = [];
    this.position++;
    while (this.peek() !== closer) {
      if (items.length > 0 && this.peek() !== ",") this.fail(`"," or "${closer}"`);
      if (items.length > 0) this.position++;
      items.push(read2());
    }
    this.position++;
    return items;
  }
  template() {
    const { source, position: start } = this;
    const value = this.string();
    const literal = { source, start, kind: "literal", value };
    if (!/[$%]\{/.test(value)) return literal;
    try {
      return { ...parseTemplate({ path: source.path, text: value }), source, start };
    } catch (error2) {
      if (error2 instanceof HclError) return literal;
      throw error2;
    }
  }
  string() {
    const { text: text2 } = this.source;
    STRING_STOP.lastIndex = this.position + 1;
    while (STRING_STOP.exec(text2)?.[0] === "\\") STRING_STOP.lastIndex++;
    const end = STRING_STOP.lastIndex;
    try {
      const value = JSON.parse(text2.slice(this.position, end));
      this.position = end;
      return value.normalize();
    } catch {
      return this.fail("a string on one line, with valid escapes");
    }
  }
  peek() {
    SPACE2.lastIndex = this.position;
    SPACE2.test(this.source.text);
    return this.source.text[this.position = SPACE2.lastIndex];
  }
  fail(wanted) {
    throw new HclError(`This is not valid JSON. Expected ${wanted}.`, {
      source: this.source,
      start: this.position
    });
  }
};
function entriesOf(node) {
  if (node.kind === "tuple") return node.items.flatMap(entriesOf);
  if (node.kind === "literal" && node.value === null) return [];
  if (node.kind !== "object") throw new HclError("Expected a JSON object here.", node);
  return node.items.flatMap(
    (item) => item.key.kind === "literal" && item.key.value !== "//" ? [[String(item.key.value), item]] : []
  );
}
function bodyOf(node, types3, depth) {
  const attributes2 = [];
  const blocks2 = [];
  const addBlocks = (type, labels, content, missing2) => {
    if (content.kind === "tuple") for (const item of content.items) addBlocks(type, labels, item, missing2);
    else if (missing2 > 0)
      for (const [label, { value }] of entriesOf(content))
        addBlocks(type, [...labels, label], value, missing2 - 1);
    else
      blocks2.push({
        source: content.source,
        start: content.start,
        type,
        labels,
        ...bodyOf(content, types3, depth + 1)
      });
  };
  for (const [name, { key: key2, value }] of entriesOf(node)) {
    const labels = types3(name, depth, value.kind === "object" ? entriesOf(value).map(([inner]) => inner) : []);
    if (labels === void 0)
      attributes2.push({ source: key2.source, start: key2.start, name, expression: value });
    else addBlocks(name, [], value, labels);
  }
  return { attributes: attributes2, blocks: blocks2 };
}
var parseBody = (source, types3, onlyType) => source.path.endsWith(".json") ? bodyOf(new JsonParser(source).document(), types3, 0) : parseFile(source, onlyType);

// src/terraform/read-sites.ts
init_tree();
var TERRAFORM_READS = {
  functions: new Set(
    "file filebase64 filebase64sha256 filebase64sha512 fileexists filemd5 fileset filesha1 filesha256 filesha512 templatefile".split(
      " "
    )
  ),
  attributes: /* @__PURE__ */ new Map([
    ["data archive_file", ["source_dir", "source_file"]],
    ["data local_file", ["filename"]],
    ["data local_sensitive_file", ["filename"]],
    ["data sops_file", ["source_file"]],
    ["data helm_template", ["chart"]],
    ["ephemeral sops_file", ["source_file"]],
    ["resource archive_file", ["source_dir", "source_file"]],
    ["resource aws_lambda_function", ["filename"]],
    ["resource aws_lambda_layer_version", ["filename"]],
    ["resource aws_s3_bucket_object", ["source"]],
    ["resource aws_s3_object", ["source"]],
    ["resource azurerm_storage_blob", ["source"]],
    ["resource google_storage_bucket_object", ["source"]],
    ["resource helm_release", ["chart"]],
    // As terraform-aws-modules/lambda names them.
    ["module", ["source_path", "local_existing_package"]]
  ])
};
var MAY_READ = new RegExp(
  [
    String.raw`\b(?:template)?file\w*\s*[(/#]|\\u`,
    ...[...TERRAFORM_READS.attributes].flatMap(([block2, names]) => block2.split(" ")[1] ?? names)
  ].join("|")
);
var DIRECTORY_ATTRIBUTES = /* @__PURE__ */ new Set(["source_dir", "chart", "source_path"]);
function addVariables(expression2, names) {
  if (expression2?.kind === "variable") names.add(expression2.name);
  else if (expression2) for (const child2 of childrenOf(expression2)) addVariables(child2, names);
}
function bindersUsed(binders, expressions2) {
  if (binders.length === 0) return [];
  const names = /* @__PURE__ */ new Set();
  for (const expression2 of expressions2) addVariables(expression2, names);
  const used = binders.toReversed().filter((binder) => {
    const own = "iterator" in binder ? [binder.iterator] : [binder.valueName, binder.keyName ?? ""];
    if (!own.some((name) => names.has(name))) return false;
    addVariables(binder.collection, names);
    return true;
  });
  return used.reverse();
}
function repetitionOf(block2) {
  const collection = attributeNamed(block2, "for_each")?.expression;
  if (!collection) return [];
  if (block2.type !== "dynamic" && block2.type !== "tm_dynamic") return [{ iterator: "each", collection }];
  const named = attributeNamed(block2, "iterator")?.expression;
  return [{ iterator: named?.kind === "variable" ? named.name : block2.labels[0] ?? "", collection }];
}
function findReadSites(body, readers) {
  const sites = [];
  const add = (site, binders) => void sites.push({ ...site, binders: bindersUsed(binders, [site.path, site.pattern]) });
  const inExpression = (where, binders, guarded) => {
    if (where.kind === "literal") return;
    const name = where.kind === "call" ? where.name.replace(/^core::/, "") : "";
    if (where.kind === "call" && readers.functions.has(name)) {
      const pattern = name.endsWith("fileset") ? where.args[1] : void 0;
      add({ name, extent: "file", path: where.args[0], pattern, where, guarded }, binders);
    }
    const loop = where.kind === "for" || where.kind === "templateFor" ? where.loop : void 0;
    const inner = loop ? [...binders, loop] : binders;
    guarded ||= name === "try" || name === "can" || where.kind === "conditional" || where.kind === "for";
    for (const child2 of childrenOf(where))
      inExpression(child2, child2 === loop?.collection ? binders : inner, guarded);
  };
  const inBody = ({ attributes: attributes2, blocks: blocks2 }, outer, inner) => {
    for (const { name, expression: expression2 } of attributes2)
      inExpression(expression2, name === "for_each" ? outer : inner, false);
    for (const block2 of blocks2) {
      const binders = inner.concat(repetitionOf(block2));
      const kind = block2.labels.length > 1 ? [block2.type, ...block2.labels.slice(0, -1)].join(" ") : block2.type;
      for (const name of readers.attributes.get(kind) ?? []) {
        const path = attributeNamed(block2, name)?.expression;
        const extent = DIRECTORY_ATTRIBUTES.has(name) ? "directory" : "file";
        if (path) add({ name, extent, path, pattern: void 0, where: path, guarded: false }, binders);
      }
      inBody(block2, inner, binders);
    }
  };
  inBody(body, [], []);
  return sites;
}

// src/terraform/module-scope.ts
function outlineOf(name, attributes2, scope) {
  const values = /* @__PURE__ */ new Map();
  for (const [key2, alike2] of Map.groupBy(attributes2, (attribute) => attribute.name)) {
    values.set(
      key2,
      () => anyOf(
        alike2.map(({ expression: expression2 }) => estimate(expression2, scope)),
        `${name}.${key2}`
      )
    );
  }
  return new Outline(name, values);
}
var anyOf = (estimates, what) => estimates.length === 1 && estimates[0] ? estimates[0] : estimates.length === 0 ? unknown(unknowable(what)) : oneOf(estimates, unknowable(what));

// src/terragrunt/variables.ts
var outline = (name, entries) => certain(new Outline(name, new Map(entries)));
function mergedBlocks(config, type) {
  const byLabel = /* @__PURE__ */ new Map();
  for (const layer of config.layers()) {
    for (const { labels, attributes: attributes2 } of layer.blocks(type)) {
      const label = labels[0] ?? "";
      const settings = new Map(replaces(config, type, byLabel.get(label)) ? [] : byLabel.get(label));
      for (const { name, expression: expression2 } of attributes2) {
        if (expression2.kind !== "literal" || expression2.value !== null)
          settings.set(name, { config: layer, expression: expression2 });
      }
      byLabel.set(label, settings);
    }
  }
  return byLabel;
}
var isDeep = (config, block2) => {
  const strategy = config.setting(block2, "merge_strategy");
  return strategy !== void 0 && estimateOf(strategy).options.includes("deep");
};
function replaces(config, type, earlier) {
  const [setting] = earlier?.values() ?? [];
  if (type !== "dependency" || !setting) return false;
  return !config.includes.some(
    ({ block: block2, configs }) => configs.includes(setting.config) && isDeep(config, block2)
  );
}
var entriesOf2 = (settings) => [...settings ?? []].map(([name, setting]) => [name, () => estimateOf(setting)]);
function labelled(config, type, extra = () => []) {
  const blocks2 = [...mergedBlocks(config, type)];
  return outline(
    type,
    blocks2.map(([label, settings]) => [
      label,
      () => outline(`${type}.${label}`, [...entriesOf2(settings), ...extra(settings)])
    ])
  );
}
var features = (config) => labelled(config, "feature", (settings) => {
  const preset = settings.get("default");
  return [["value", () => preset ? estimateOf(preset) : unknown(unknowable("this feature flag"))]];
});
var dependencies = (config) => labelled(
  config,
  "dependency",
  () => ["outputs", "inputs"].map((name) => [name, () => unknown(unknowable(`a dependency's ${name}`))])
);
function inputsOf(config) {
  const layers = config.layers().flatMap((layer) => layer.setting(layer.body, "inputs") ?? []).map(estimateOf);
  return layers.length === 1 && layers[0] ? layers[0] : merged(layers, unknowable("these inputs"));
}
function exposed(config) {
  const attributes2 = config.layers().flatMap(
    (layer) => layer.body.attributes.map(({ name, expression: expression2 }) => [
      name,
      () => estimateOf({ config: layer, expression: expression2 })
    ])
  );
  const unlabelled = ["terraform", "dependencies", "remote_state"].flatMap((type) => {
    const settings = mergedBlocks(config, type).get("");
    return settings ? [[type, () => outline(type, entriesOf2(settings))]] : [];
  });
  return outline("config", [
    ...attributes2,
    ...unlabelled,
    ["locals", () => certain(config.scope.variable("local") ?? null)],
    ["inputs", () => inputsOf(config)],
    ["feature", () => features(config)],
    ["dependency", () => dependencies(config)],
    ["generate", () => labelled(config, "generate")]
  ]);
}
function exposedInclude({ configs, doubt }) {
  const options = configs.map(exposed);
  return doubt ? { ...anyOf([...options, unknown(doubt)], "this include"), doubt } : anyOf(options, "this include");
}
function includes(config) {
  const [only, other] = config.includes;
  if (only && !other && only.block.labels.length === 0 && !only.doubt) return exposedInclude(only).options[0];
  return new Outline(
    "include",
    new Map(config.includes.map((one) => [one.block.labels[0] ?? "", () => exposedInclude(one)]))
  );
}
function variableOf(config, name) {
  switch (name) {
    case "local":
      return outlineOf(
        name,
        config.blocks("locals").flatMap(({ attributes: attributes2 }) => attributes2),
        config.scope
      );
    case "include":
      return includes(config);
    case "feature":
      return features(config.includer ?? config).options[0];
    case "dependency":
      return dependencies(config.includer ?? config).options[0];
    case "values":
      if (config.units.kindOf(config.values) !== "file") return config.includer?.scope.variable(name);
      return outlineOf(name, config.units.bodyOf(config.values).attributes, config.open(config.values).scope);
    default:
      return void 0;
  }
}

// src/terragrunt/functions.ts
var onHost = (config, path) => config.units.terrain.tree.hostPath(path);
function findInParents(config, args) {
  const name = args.length > 0 ? args.string(0) : "";
  if (isVague(name)) throw unknowable("which file it finds");
  const { found } = config.units.searchParents(config.directory, name);
  if (found !== void 0) return onHost(config, found);
  if (args.length > 1) return args.string(1);
  const unit = quote(config.units.terrain.shown(config.directory));
  throw new HclError(
    `No directory above ${unit} has ${quote(name || "terragrunt.hcl")}. Correct the name, or add the file.`
  );
}
function includedDirectory(config, args) {
  if (config.includer) return parentPath(config.file);
  const { includes: includes2 } = config;
  if (includes2.length === 0) return config.directory;
  const label = includes2.length > 1 && args.length > 0 ? args.string(0) : void 0;
  const include = includes2.length === 1 ? includes2[0] : includes2.find(({ block: block2 }) => block2.labels[0] === label);
  if (!include) throw new HclError("There are several includes. Give the name of one.");
  if (include.doubt) throw include.doubt;
  return parentPath(include.paths[0] ?? config.file);
}
function configFile(config, path) {
  const kind = config.units.kindOf(path);
  return kind === "directory" ? config.units.fileIn(path) : kind === "file" ? path : void 0;
}
function inside(config, written) {
  const path = config.locate(written);
  if (path !== void 0) return path;
  throw new OutsideProblem(`${quote(written)} is outside the repository. Move the file into it.`);
}
var missing = (written) => new HclError(`${quote(written)} does not exist. Correct the path, or add the file.`);
function readConfig(config, args) {
  const file = configFile(config, inside(config, args.string(0)));
  if (file !== void 0) return valueOf2(exposed(config.open(file)));
  if (args.length > 1) return args.operand(1);
  throw missing(args.string(0));
}
function readVariables(config, args) {
  const { units } = config;
  const file = inside(config, args.string(0));
  if (units.kindOf(file) !== "file") throw missing(args.string(0));
  if (file.endsWith("json")) return units.terrain.source(file).text;
  return encodeJson(
    settle(outlineOf("var", units.bodyOf(file).attributes, { ...config.scope, variable: () => void 0 }))
  );
}
var commands = (names) => [0, 0, () => stringList(names.split(" "))];
var DEFINITIONS = /* @__PURE__ */ new Map([
  ["find_in_parent_folders", [0, 2, findInParents]],
  ["read_terragrunt_config", [1, 2, readConfig]],
  ["read_tfvars_file", [1, 1, readVariables]],
  ["mark_as_read", [1, 1, (_, args) => args.string(0)]],
  ["get_repo_root", [0, 0, (config) => onHost(config, ROOT)]],
  ["get_path_from_repo_root", [0, 0, ({ directory }) => relativePath(ROOT, directory)]],
  ["get_path_to_repo_root", [0, 0, ({ directory }) => relativePath(directory, ROOT)]],
  ["get_terragrunt_dir", [0, 0, (config) => onHost(config, config.directory)]],
  ["get_original_terragrunt_dir", [0, 0, (config) => onHost(config, config.run.directory)]],
  ["get_parent_terragrunt_dir", [0, 1, (config, args) => onHost(config, includedDirectory(config, args))]],
  [
    "path_relative_to_include",
    [0, 1, (config, args) => relativePath(includedDirectory(config, args), config.directory)]
  ],
  [
    "path_relative_from_include",
    [0, 1, (config, args) => relativePath(config.directory, includedDirectory(config, args))]
  ],
  ["get_terraform_commands_that_need_vars", commands("apply console destroy import plan push refresh")],
  ["get_terraform_commands_that_need_locking", commands("apply destroy import plan refresh taint untaint")],
  ["get_terraform_commands_that_need_input", commands("apply import init plan refresh")],
  ["get_terraform_commands_that_need_parallelism", commands("apply plan destroy")]
]);
function terragruntFunction(config, name) {
  const definition = DEFINITIONS.get(name);
  if (!definition) return analysedFunction(name);
  const [fewest, most, call3] = definition;
  return { arity: [fewest, most], call: (args) => call3(config, args) };
}

// src/terragrunt/config.ts
var VALUES_FILE = "terragrunt.values.hcl";
var estimateOf = ({ config, expression: expression2 }) => estimate(expression2, config.scope);
var Config = class _Config {
  constructor(units, file, directory, run, includer) {
    this.units = units;
    this.file = file;
    this.directory = directory;
    this.run = run;
    this.includer = includer;
    const { tree: tree2, budget } = units.terrain;
    this.body = units.bodyOf(file);
    this.scope = {
      variable: (name) => cached(this.variables, name, () => variableOf(this, name)),
      function: (name) => terragruntFunction(this, name),
      files: { tree: tree2, directory: parentPath(file) },
      budget
    };
  }
  units;
  file;
  directory;
  run;
  includer;
  body;
  scope;
  variables = /* @__PURE__ */ new Map();
  included;
  static unit(units, file) {
    const directory = parentPath(file);
    return new _Config(units, file, directory, { directory, opened: /* @__PURE__ */ new Map() });
  }
  /** Another file, evaluated as if it were a unit in its own directory. */
  open(file) {
    return cached(this.run.opened, file, () => new _Config(this.units, file, parentPath(file), this.run));
  }
  /** What a path means to Terragrunt's own functions. Undefined outside the repository. */
  locate(written) {
    return this.units.terrain.tree.fromHost(this.directory, written);
  }
  blocks(type) {
    return this.body.blocks.filter((block2) => block2.type === type);
  }
  setting(body, name) {
    const expression2 = attributeNamed(body, name)?.expression;
    return expression2 && { config: this, expression: expression2 };
  }
  get values() {
    return childPath(parentPath(this.file), VALUES_FILE);
  }
  get includes() {
    return this.included ??= this.blocks("include").map((block2) => this.include(block2));
  }
  /** The files that are merged into it, then itself: a later one overrides an earlier one. */
  layers = once(() => {
    const merged2 = this.includes.filter(({ block: block2 }) => {
      const strategy = this.setting(block2, "merge_strategy");
      return !strategy || estimateOf(strategy).options.some((option) => option !== "no_merge");
    });
    return gather(merged2, ({ configs }) => gather(configs, (config) => config.layers())).concat(this);
  });
  include(block2) {
    const bare = new _Config(this.units, this.file, this.directory, this.run, this.includer);
    bare.included = [];
    const path = bare.setting(block2, "path");
    if (!path)
      return {
        block: block2,
        paths: [],
        configs: [],
        doubt: new HclError("This include has no path. Add one.", block2)
      };
    const written = estimateOf(path);
    let { doubt } = written;
    const paths = [];
    const configs = [];
    for (const text2 of textsOf(written).filter((one) => !isVague(one))) {
      const file = this.locate(text2);
      if (file !== void 0) paths.push(file);
      if (file === void 0) {
        doubt ??= new OutsideProblem(
          `The include ${quote(text2)} is outside the repository. Move the file into it.`,
          block2
        );
      } else if (this.units.kindOf(file) !== "file") {
        doubt ??= new HclError(
          `The include ${quote(this.units.terrain.shown(file))} is no file of the repository. Correct its path.`,
          block2
        );
      } else if (this.includer) {
        doubt ??= new HclError("An included file cannot include another. Include both from the unit.", block2);
      } else {
        configs.push(new _Config(this.units, file, this.directory, this.run, this));
      }
    }
    if (configs.length === 0) doubt ??= new HclError("An include's path must be a string.", block2);
    return { block: block2, paths, configs, doubt };
  }
};

// src/terragrunt/units.ts
init_memo();
init_paths();

// src/terraform/terrain.ts
init_memo();
init_paths();
init_problem();
var Terrain = class {
  constructor({ tree: tree2, repository }, warn) {
    this.warn = warn;
    this.tree = repository?.tree ?? tree2;
    this.prefix = repository?.prefix ?? ROOT;
  }
  warn;
  tree;
  budget = new Budget();
  prefix;
  warned = /* @__PURE__ */ new Set();
  located(projectPath2) {
    return inRepository(projectPath2, this.prefix);
  }
  /** As a project path. One outside the project starts with `/..`. */
  shown(path) {
    if (this.prefix === ROOT) return path;
    const way = relativePath(this.prefix.normalize(), path.normalize());
    return way === "." ? ROOT : `/${way}`;
  }
  source(file) {
    const path = this.shown(file);
    return { path, text: at({ file: path }, () => this.tree.readText(file)) };
  }
  warnOnce(message, where) {
    if (!isRepeat(this.warned, message)) this.warn(message, where);
  }
};

// src/terragrunt/units.ts
var UNIT_FILES = ["terragrunt.hcl.json", "terragrunt.hcl"];
var TERRAGRUNT_READS = {
  functions: /* @__PURE__ */ new Set([
    ...TERRAFORM_READS.functions,
    "find_in_parent_folders",
    "read_terragrunt_config",
    "read_tfvars_file",
    "sops_decrypt_file",
    "mark_as_read",
    "mark_glob_as_read"
  ]),
  attributes: /* @__PURE__ */ new Map()
};
var LABELS = /* @__PURE__ */ new Map([
  ["locals", 0],
  ["terraform", 0],
  ["dependencies", 0],
  ["dependency", 1],
  ["feature", 1]
]);
var blockTypes = (type, depth, content) => {
  if (depth > 0) return type === "extra_arguments" ? 1 : void 0;
  return type === "include" ? Number(!content.includes("path")) : LABELS.get(type);
};
var Units = class {
  constructor(terrain) {
    this.terrain = terrain;
  }
  terrain;
  bodies = /* @__PURE__ */ new Map();
  sites = /* @__PURE__ */ new Map();
  searches = /* @__PURE__ */ new Map();
  /** A fresh evaluation of the unit in a directory, if there is one. */
  at(directory) {
    const file = this.fileIn(directory);
    return file === void 0 ? void 0 : Config.unit(this, file);
  }
  /** The files that could make a directory a unit. */
  candidatesIn(directory) {
    return UNIT_FILES.map((name) => childPath(directory, name));
  }
  fileIn(directory) {
    const listing = this.terrain.tree.list(directory);
    const name = UNIT_FILES.find(
      (one) => listing.has(one) && this.kindOf(childPath(directory, one)) === "file"
    );
    return name && childPath(directory, name);
  }
  /** What `find_in_parent_folders(name)` does in a directory. Its siblings share the answer. */
  searchParents(directory, name) {
    if (directory === ROOT) return { tried: [], found: void 0 };
    const parent = parentPath(directory);
    return cached(
      cached(this.searches, name, () => /* @__PURE__ */ new Map()),
      parent,
      () => this.searchFrom(parent, name)
    );
  }
  kindOf(path) {
    return resolveInside(this.terrain.tree, path)?.kind ?? "missing";
  }
  bodyOf(file) {
    return cached(
      this.bodies,
      this.terrain.tree.resolve(file).path,
      () => parseBody(this.terrain.source(file), blockTypes)
    );
  }
  sitesIn(body) {
    return cached(this.sites, body, () => findReadSites(body, TERRAGRUNT_READS));
  }
  searchFrom(first, name) {
    const tried = [];
    for (const above of lineage(first)) {
      const path = name === "" ? void 0 : resolvePath(above, name.replace(/^\/+/, ""));
      for (const candidate of name === "" ? this.candidatesIn(above) : path === void 0 ? [] : [path]) {
        tried.push(candidate);
        if (this.kindOf(candidate) !== "missing") return { tried, found: candidate };
      }
    }
    return { tried, found: name === ".git" ? childPath(ROOT, name) : void 0 };
  }
};
var byProject = /* @__PURE__ */ new WeakMap();
function unitsOf(project, host) {
  return cached(byProject, project, () => new Units(new Terrain(project, host.warn)));
}

// src/terragrunt/edges.ts
var NO_EDGES = { data: [], order: [] };
function reportDoubt(unit, doubt, partlyKnown, where) {
  const { terrain } = unit.units;
  const subject = `the dependencies of ${quote(terrain.shown(unit.directory))}`;
  const remedy = isFault(doubt) ? "" : " Build the path from constants.";
  if (!partlyKnown || !remedy)
    throw new ConfigError(`Cannot work out ${subject}: ${doubt.message}${remedy}`, doubt.where ?? where);
  terrain.warnOnce(`Some of ${subject} may be missing: ${doubt.message}${remedy}`, doubt.where ?? where);
}
function directoriesOf(unit, path, where) {
  const { terrain } = unit.units;
  const texts2 = textsOf(path);
  const known = texts2.filter((text2) => !isVague(text2));
  if (path.doubt && known.length < texts2.length) reportDoubt(unit, path.doubt, known.length > 0, where);
  return known.flatMap((text2) => {
    const located = unit.locate(text2);
    const found = located === void 0 ? void 0 : resolveInside(terrain.tree, located);
    if (found && found.kind !== "missing") return found.kind === "file" ? parentPath(found.path) : found.path;
    const subject = `The dependency ${quote(text2)} of ${quote(terrain.shown(unit.directory))}`;
    terrain.warnOnce(`${subject} is not in the repository, and is ignored. Correct its path.`, where);
    return [];
  });
}
function edgesOf(unit) {
  for (const { doubt, configs, block: block2 } of unit.includes)
    if (doubt) reportDoubt(unit, doubt, configs.length > 0, block2);
  const data = [...mergedBlocks(unit, "dependency").values()].flatMap((settings) => {
    const enabled = settings.get("enabled");
    const path = settings.get("config_path");
    if (!path || enabled && textsOf(estimateOf(enabled)).join() === "false") return [];
    return directoriesOf(unit, estimateOf(path), path.expression);
  });
  const order = unit.layers().flatMap(
    (layer) => layer.blocks("dependencies").flatMap((block2) => {
      const paths = layer.setting(block2, "paths");
      return paths ? elementsOf2(estimateOf(paths)).flatMap(({ value }) => directoriesOf(unit, value(), block2)) : [];
    })
  );
  return { data, order };
}
function terragruntEdges(project, host) {
  const units = unitsOf(project, host);
  const { terrain } = units;
  const root = terrain.located("/");
  const stackAt = (directory) => isWithin(directory, root) ? project.stackAt(directory.slice(root === "/" ? 0 : root.length) || "/") : void 0;
  const direct = memoize((directory) => {
    const unit = units.at(directory);
    return unit ? edgesOf(unit) : NO_EDGES;
  });
  const reached = (start, next) => {
    const found = /* @__PURE__ */ new Set();
    const passed = /* @__PURE__ */ new Set([start]);
    for (const directory of passed) {
      for (const target of next(direct(directory))) {
        const stack = stackAt(target);
        if (!stack) passed.add(target);
        else if (target !== start) found.add(stack);
      }
    }
    return [...found].sort((a, b) => a.index - b.index);
  };
  return (stack) => {
    const directory = terrain.located(stack.path);
    if (direct(directory) === NO_EDGES) return NO_EDGES;
    const data = reached(directory, (edges) => edges.data);
    const taken = new Set(data);
    const order = reached(directory, (edges) => [...edges.data, ...edges.order]).filter(
      (one) => !taken.has(one)
    );
    return { data, order };
  };
}

// src/graph/edges.ts
var Edges = class {
  constructor(project, host) {
    this.project = project;
    this.host = host;
    this.references = new References(project, host.warn);
  }
  project;
  host;
  references;
  terragrunt = once(() => terragruntEdges(this.project, this.host));
  /** The stacks that one takes data from, through sharing inputs and Terragrunt's `dependency`. */
  producersOf = memoize(
    (stack) => [.../* @__PURE__ */ new Set([...this.project.producersOf(stack), ...this.terragrunt()(stack).data])].filter(
      (one) => one !== stack
    )
  );
  /** From each producer to its consumers. */
  data = once(() => {
    const graph = new Digraph();
    for (const stack of this.project.stacks)
      for (const producer of this.producersOf(stack)) graph.link(producer, stack);
    return graph;
  });
  /** The stacks that one should follow though it does not say so in `after`. */
  impliedBefore(stack) {
    const { order } = this.terragrunt()(stack);
    return order.length > 0 ? [...this.producersOf(stack), ...order.filter((one) => one !== stack)] : this.producersOf(stack);
  }
  /** Adds an edge to the stack from all that it lists in `incoming`, and from it to all in `outgoing`. */
  linkReferences(graph, stack, incoming, outgoing) {
    graph.node(stack);
    for (const entry of stack[incoming]) graph.linkAllTo(this.references.resolveStrictly(stack, entry), stack);
    for (const entry of stack[outgoing]) graph.linkToAll(stack, this.references.resolveStrictly(stack, entry));
  }
};

// src/graph/order.ts
init_paths();
init_problem();
var orderingParent = ({ parent }) => parent?.path === ROOT ? void 0 : parent;
function projectGraph(edges, implied) {
  const graph = new Digraph();
  for (const stack of edges.project.stacks) {
    edges.linkReferences(graph, stack, "after", "before");
    const parent = orderingParent(stack);
    if (parent) graph.link(parent, stack);
    for (const earlier of implied(stack)) graph.link(earlier, stack);
  }
  return graph;
}
function sortOrFail(graph, remedy) {
  const nodes = graph.sort();
  if (nodes.length === graph.nodes.length) return nodes;
  const cycle = graph.cycleOutside(nodes);
  throw new ConfigError(`The run order has a cycle: ${formatChain(cycle)}. ${remedy}`, cycle[0]?.where);
}
function withoutContradictions(edges) {
  const declared = projectGraph(edges, () => []);
  const nodes = sortOrFail(
    declared,
    "Remove one of its before or after entries; a parent runs before its children."
  );
  const position = new Map(nodes.map(({ stack }, index2) => [stack, index2]));
  const kept2 = /* @__PURE__ */ new Map();
  for (const stack of edges.project.stacks) {
    let later;
    const agrees = (producer) => {
      if ((position.get(producer) ?? 0) < (position.get(stack) ?? 0)) return true;
      if (!(later ??= declared.reach([stack], "next")).has(producer)) return true;
      const conflict = `${quote(stack.path)} depends on ${quote(producer.path)}, yet is declared to run before it`;
      edges.host.warn(
        `${conflict}. The declared order is kept; check before, after and the nesting.`,
        stack.where
      );
      return false;
    };
    kept2.set(stack, edges.impliedBefore(stack).filter(agrees));
  }
  return (stack) => kept2.get(stack) ?? [];
}
function selectionGraph(edges, implied, stacks) {
  const graph = new Digraph();
  const selected = new Set(stacks);
  for (const stack of stacks) {
    graph.node(stack);
    let above = orderingParent(stack);
    while (above && !selected.has(above)) above = orderingParent(above);
    if (above) graph.linkToAll(above, edges.references.within(stack.path));
  }
  for (const { stack } of graph.nodes) if (stack) edges.linkReferences(graph, stack, "after", "before");
  for (const { stack } of graph.nodes) {
    if (stack) {
      for (const earlier of implied(stack)) if (graph.has(earlier)) graph.link(earlier, stack);
    }
  }
  return graph;
}
function conform(graph, preferred) {
  const rank2 = new Map(preferred.map((stack, index2) => [stack, index2]));
  const latestFirst = (a, b) => (rank2.get(b.stack) ?? -1) - (rank2.get(a.stack) ?? -1);
  const order = [];
  const opened = /* @__PURE__ */ new Set();
  const placed = /* @__PURE__ */ new Set();
  const pending = preferred.map((stack) => graph.node(stack)).reverse();
  for (let node; node = pending.at(-1); ) {
    if (opened.has(node)) {
      pending.pop();
      if (node.stack && rank2.has(node.stack) && !placed.has(node)) order.push(node.stack);
      placed.add(node);
    } else {
      opened.add(node);
      for (const earlier of node.previous.filter((one) => !opened.has(one)).sort(latestFirst))
        pending.push(earlier);
    }
  }
  return order;
}
function projectOrder(edges) {
  let implied = (stack) => edges.impliedBefore(stack);
  let graph = projectGraph(edges, implied);
  let nodes = graph.sort();
  if (nodes.length < graph.nodes.length) {
    implied = withoutContradictions(edges);
    graph = projectGraph(edges, implied);
    nodes = sortOrFail(
      graph,
      "Sharing inputs and Terragrunt dependencies count as order: remove one of them."
    );
  }
  const arrange = (stacks) => {
    const selected = new Set(stacks);
    const among = (all) => all.flatMap(({ stack }) => stack && selected.has(stack) ? stack : []);
    if (stacks.length === edges.project.stacks.length) return among(nodes);
    return conform(graph, among(selectionGraph(edges, implied, stacks).sort()));
  };
  return { graph, nodes, arrange };
}

// src/graph/index.ts
function graphOf(project, host) {
  const edges = new Edges(project, host);
  return { project, edges, order: once(() => projectOrder(edges)) };
}

// src/output/plan-summary.ts
init_text();

// src/tfjson/document-problem.ts
init_problem();
var DocumentProblem = class extends Problem {
  constructor(origin, fault, remedy = origin.remedy) {
    super(`${origin.subject} ${fault}. ${remedy}`);
    this.remedy = remedy;
    this.finding = `${origin.subject} ${fault}.`;
  }
  remedy;
  finding;
};

// src/tfjson/actions.ts
var are = (...expected) => (actions) => actions.length === expected.length && expected.every((action, index2) => actions[index2] === action);
var isNoOp = are("no-op");
var isCreate = are("create");
var isRead = are("read");
var isOpen = are("open");
var isUpdate = are("update");
var isDelete = are("delete");
var isForget = are("forget");
var isDestroyBeforeCreate = are("delete", "create");
var isCreateBeforeDestroy = are("create", "delete");
var isReplace = (actions) => isDestroyBeforeCreate(actions) || isCreateBeforeDestroy(actions);
var isForgetAndCreate = (actions) => actions.length === 2 && actions.includes("forget") && actions.includes("create");

// src/tfjson/values.ts
var ExactNumber = class {
  constructor(text2) {
    this.text = text2;
  }
  text;
  toString() {
    return this.text;
  }
  /** `JSON.stringify` can keep the digits only as a string. `encodeDocument` writes a number. */
  toJSON() {
    return this.text;
  }
};
var isList2 = (value) => Array.isArray(value);
var isObject = (value) => typeof value === "object" && value !== null && !isList2(value) && !(value instanceof ExactNumber);
var isNumber2 = (value) => typeof value === "number" || typeof value === "bigint" || value instanceof ExactNumber;

// src/tfjson/shape.ts
function kindOf2(value) {
  if (value === void 0) return "missing";
  if (value === null) return "null";
  if (isNumber2(value)) return "a number";
  return isList2(value) ? "an array" : isObject(value) ? "an object" : `a ${typeof value}`;
}
var mismatch2 = (expected, value) => ({
  path: "",
  expected,
  found: kindOf2(value)
});
var below = (step, inner) => ({ ...inner, path: step + inner.path });
function stepTo(key2, position) {
  if (/^[\p{L}_][\p{L}\p{M}\d_-]{0,99}$/u.test(key2)) return `.${key2}`;
  return /^[\w./:-]{1,200}$/.test(key2) ? `["${key2}"]` : `[key ${position + 1}]`;
}
var leaf = (expected, test) => (value) => test(value) ? void 0 : mismatch2(expected, value);
var text = leaf("a string", (value) => typeof value === "string");
var flag = leaf("true or false", (value) => typeof value === "boolean");
var number = leaf("a number", isNumber2);
var key = leaf(
  "a string or a number",
  (value) => typeof value === "string" || isNumber2(value)
);
var anyValue = () => void 0;
var anyObject = leaf("an object", isObject);
var listOf2 = (item) => (value) => {
  if (!isList2(value)) return mismatch2("an array", value);
  for (let index2 = 0; index2 < value.length; index2++) {
    const fault = item(value[index2]);
    if (fault) return below(`[${index2}]`, fault);
  }
  return void 0;
};
var mapOf2 = (item) => (value) => {
  if (!isObject(value)) return mismatch2("an object", value);
  for (const [position, name] of Object.keys(value).entries()) {
    const fault = item(value[name]);
    if (fault) return below(stepTo(name, position), fault);
  }
  return void 0;
};
function record2(fields, ...required) {
  const checks2 = Object.entries(fields).map(([name, shape]) => ({
    name,
    shape,
    isRequired: required.includes(name)
  }));
  return (value) => {
    if (!isObject(value)) return mismatch2("an object", value);
    for (const { name, shape, isRequired } of checks2) {
      const field = value[name];
      const fault = isRequired || field !== void 0 && field !== null ? shape(field) : void 0;
      if (fault) return below(`.${name}`, fault);
    }
    return void 0;
  };
}
var chosen = (choose2) => (value) => choose2(value)(value);
var texts = listOf2(text);

// src/tfjson/checks.ts
var instance = record2(
  {
    address: record2(
      { to_display: text, module: text, instance_key: key },
      "to_display"
    ),
    status: text,
    problems: listOf2(record2({ message: text }, "message"))
  },
  "address",
  "status"
);
var address = record2(
  { to_display: text, kind: text, module: text, mode: text, type: text, name: text },
  "to_display",
  "kind"
);
var checks = listOf2(
  record2({ address, status: text, instances: listOf2(instance) }, "address", "status")
);

// src/tfjson/expression.ts
function isBlock(expression2) {
  if (!isObject(expression2) || Object.hasOwn(expression2, "constant_value")) return false;
  const members = Object.values(expression2);
  const holdsExpressions = (member2) => isObject(member2) || isList2(member2) && member2.every(isObject);
  return members.every(holdsExpressions) && members.some((member2) => !isList2(member2) || member2.length > 0);
}
var argument = record2({ constant_value: anyValue, references: texts });
var expression = chosen((value) => {
  if (value === null) return anyValue;
  return isList2(value) ? blocks : isBlock(value) ? expressions : argument;
});
var expressions = mapOf2(expression);
var blocks = listOf2(expressions);

// src/tfjson/resource.ts
var resourceName = { address: text, mode: text, type: text, name: text };

// src/tfjson/configuration.ts
var configArguments = {
  expressions,
  count_expression: expression,
  for_each_expression: expression,
  depends_on: texts
};
var resource = record2(
  {
    ...resourceName,
    ...configArguments,
    provider_config_key: text,
    provisioners: listOf2(record2({ type: text, expressions })),
    schema_version: number
  },
  "address"
);
var moduleCall = record2({
  ...configArguments,
  source: text,
  version_constraint: text,
  module: chosen(() => configModule)
});
var configModule = record2({
  outputs: mapOf2(record2({ sensitive: flag, expression, description: text, depends_on: texts })),
  resources: listOf2(resource),
  module_calls: mapOf2(moduleCall),
  variables: mapOf2(record2({ default: anyValue, description: text, sensitive: flag }))
});
var provider = record2({
  name: text,
  full_name: text,
  alias: text,
  module_address: text,
  version_constraint: text,
  expressions
});
var configuration = record2({
  provider_config: mapOf2(provider),
  root_module: configModule
});

// src/tfjson/json.ts
var import_node_buffer3 = require("node:buffer");
var import_node_util = require("node:util");
init_libraries();
init_limits();

// src/tfjson/brackets.ts
init_limits();
var [QUOTE2, BACKSLASH2, COMMA2, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
var BOM = Buffer.from("\uFEFF");
var isSpace = (byte) => byte === 32 || byte === 10 || byte === 13 || byte === 9;
function skipSpace(bytes, offset) {
  while (isSpace(bytes[offset])) offset++;
  return offset;
}
function elementAt(bytes, start, subject) {
  let depth = 0;
  let marks = 0;
  let hasNumbers = false;
  for (let at2 = start; at2 < bytes.length; at2++) {
    const byte = bytes[at2] ?? 0;
    if (byte === QUOTE2) {
      for (at2++; at2 < bytes.length && bytes[at2] !== QUOTE2; at2++) if (bytes[at2] === BACKSLASH2) at2++;
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      if (++depth > LIMITS.nesting.most) throw new LimitProblem(subject, LIMITS.nesting);
    } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT || byte === COMMA2) {
      if (depth === 0) return { bytes: bytes.subarray(start, at2), hasNumbers };
      if (byte !== COMMA2) depth--;
      marks += byte === COMMA2 ? 1 : 2;
      if (marks > LIMITS.jsonMarks.most) throw new LimitProblem(subject, LIMITS.jsonMarks);
    } else if (byte >= 48 && byte <= 57) {
      hasNumbers = true;
    }
  }
  return void 0;
}
function checkOutline(bytes, subject) {
  elementAt(bytes, 0, subject);
}
function splitArray(bytes, subject, take) {
  const opening = skipSpace(bytes, BOM.equals(bytes.subarray(0, BOM.length)) ? BOM.length : 0);
  if (bytes[opening] !== OPEN_ARRAY) return false;
  let at2 = skipSpace(bytes, opening + 1);
  let hasMore = bytes[at2] !== CLOSE_ARRAY;
  while (hasMore) {
    const element = elementAt(bytes, at2, subject);
    if (!element?.bytes.length) return false;
    take(element);
    at2 += element.bytes.length;
    hasMore = bytes[at2] === COMMA2;
    if (hasMore) at2 = skipSpace(bytes, at2 + 1);
  }
  return bytes[at2] === CLOSE_ARRAY && skipSpace(bytes, at2 + 1) === bytes.length;
}

// src/tfjson/exact-parser.ts
init_limits();
var SyntaxFault = class extends Error {
  constructor(kind, offset, path) {
    super(kind);
    this.kind = kind;
    this.offset = offset;
    this.path = path;
  }
  kind;
  offset;
  path;
};
var SPACE3 = /[ \t\r\n]*/y;
var PLAIN_CHARACTERS = /[^"\\\x00-\x1f]*/y;
var ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;
var NUMBER2 = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
var KEYWORD = /true|false|null/y;
var ExactParser = class {
  constructor(text2, subject) {
    this.text = text2;
    this.subject = subject;
  }
  text;
  subject;
  offset = 0;
  path = [];
  document() {
    const value = this.value();
    if (this.peek() !== void 0) this.fail("trailing");
    return value;
  }
  value() {
    const first = this.peek();
    if (first === '"') return this.string();
    if (first === "{" || first === "[") {
      if (this.path.length >= LIMITS.nesting.most) throw new LimitProblem(this.subject, LIMITS.nesting);
      this.offset++;
      return first === "{" ? this.object() : this.array();
    }
    const start = this.offset;
    if (this.skip(KEYWORD)) return first === "n" ? null : first === "t";
    if (!this.skip(NUMBER2)) this.fail();
    const spelling = this.text.slice(start, this.offset);
    const number2 = Number(spelling);
    const isExact = String(number2) === spelling && Math.abs(number2) <= Number.MAX_SAFE_INTEGER;
    return isExact ? number2 : new ExactNumber(spelling);
  }
  object() {
    const object2 = {};
    if (this.take("}")) return object2;
    do {
      if (this.peek() !== '"') this.fail();
      const key2 = this.string();
      if (Object.hasOwn(object2, key2)) this.fail("duplicate");
      if (!this.take(":")) this.fail();
      const value = this.member(key2);
      if (key2 !== "__proto__") object2[key2] = value;
      else Object.defineProperty(object2, key2, { value, enumerable: true, writable: true, configurable: true });
    } while (this.take(","));
    return this.take("}") ? object2 : this.fail();
  }
  array() {
    const items = [];
    if (this.take("]")) return items;
    do
      items.push(this.member(items.length));
    while (this.take(","));
    return this.take("]") ? items : this.fail();
  }
  member(step) {
    this.path.push(step);
    const value = this.value();
    this.path.pop();
    return value;
  }
  string() {
    const start = this.offset++;
    let hasEscapes = false;
    for (this.skip(PLAIN_CHARACTERS); this.text[this.offset] !== '"'; this.skip(PLAIN_CHARACTERS)) {
      if (!this.skip(ESCAPE)) this.fail();
      hasEscapes = true;
    }
    const end = ++this.offset;
    return hasEscapes ? JSON.parse(this.text.slice(start, end)) : this.text.slice(start + 1, end - 1);
  }
  skip(pattern) {
    pattern.lastIndex = this.offset;
    const found = pattern.test(this.text);
    if (found) this.offset = pattern.lastIndex;
    return found;
  }
  peek() {
    if (this.text.charCodeAt(this.offset) <= 32) this.skip(SPACE3);
    return this.text[this.offset];
  }
  take(character) {
    const found = this.peek() === character;
    if (found) this.offset++;
    return found;
  }
  fail(kind = "unexpected") {
    throw new SyntaxFault(kind, this.offset, this.path);
  }
};
var parseExactly = (text2, subject) => new ExactParser(text2, subject).document();

// src/tfjson/not-json.ts
var EDGE = 4096;
var WRAPPER = /^(\[command\]|::(debug|set-output|error)\b)/m;
var TEXT_PLAN = /(Terraform|OpenTofu) (used the selected providers|will perform the following)|No changes\./;
var SECTIONS = new Set(
  `variables planned_values resource_drift resource_changes deferred_changes output_changes prior_state
  configuration relevant_attributes checks action_invocations values provider_schemas`.split(/\s+/)
);
var streamProblem = (origin) => new DocumentProblem(origin, "is the stream of log messages that `plan -json` or `apply -json` prints");
function explainBytes(text2, origin) {
  if (text2.startsWith("PK")) {
    return new DocumentProblem(origin, "is a binary plan or another zip archive, not JSON");
  }
  if (/^(\ufffd\ufffd)?\0?[^\0]\0[^\0]\0/.test(text2)) {
    const remedy = "Save it as UTF-8. Windows PowerShell's `>` writes UTF-16: use `shell: bash` or `shell: pwsh`.";
    return new DocumentProblem(origin, "is UTF-16 text", remedy);
  }
  return void 0;
}
function explainSyntax(text2, fault, origin) {
  if (!/\S/.test(text2)) {
    return new DocumentProblem(origin, "is empty, as when the command that wrote it failed");
  }
  const isAround = fault.kind === "trailing" || fault.path.length === 0 || !/^\s*\{/.test(text2);
  const known = explainBytes(text2, origin) ?? (isAround ? explainOutput(text2, fault, origin) : void 0);
  return known ?? new DocumentProblem(origin, describeFault(text2, fault));
}
function explainOutput(text2, fault, origin) {
  const head = text2.slice(0, EDGE);
  if (WRAPPER.test(head) || WRAPPER.test(text2.slice(fault.offset, fault.offset + EDGE))) {
    const remedy = "Set `terraform_wrapper: false` on setup-terraform, or `tofu_wrapper: false` on setup-opentofu.";
    return new DocumentProblem(origin, "has a wrapper script's lines around its JSON", remedy);
  }
  if (/^\s*\{\s*"@level"/.test(head)) return streamProblem(origin);
  if (head.startsWith("version https://git-lfs")) {
    return new DocumentProblem(origin, "is a Git LFS pointer", "Check it out with `lfs: true`.");
  }
  if (/^\s*\{/.test(head)) return void 0;
  if (/\{\s*"format_version"|^[^[][^]*\n[[{]/.test(head)) {
    const remedy = "Redirect only the standard output of the one command, without `2>&1` or the lines of a wrapper.";
    return new DocumentProblem(origin, "has other text before its JSON", remedy);
  }
  return TEXT_PLAN.test(head) ? new DocumentProblem(origin, "is a plan as text, not JSON") : void 0;
}
function describeFault(text2, { kind, offset, path }) {
  const { line, column } = positionOf(text2, offset);
  const [section, index2] = path;
  const item = typeof index2 === "number" ? `[${index2}]` : "";
  const within = typeof section === "string" && SECTIONS.has(section) ? `, within ${section}${item}` : "";
  const position = `at line ${line}, column ${column}${within}`;
  if (kind === "duplicate") return `repeats a key ${position}`;
  if (/^(\/[/*]|#)/.test(text2.slice(offset, offset + 2))) return `has a comment ${position}`;
  if (/,\s*[\]}]$/.test(text2.slice(Math.max(0, offset - EDGE), offset + 1)))
    return `has a trailing comma ${position}`;
  if (kind === "trailing") return `has more text after its JSON, such as a second document, ${position}`;
  return offset < text2.length ? `is not valid JSON ${position}` : `is cut short ${position}`;
}
function positionOf(text2, offset) {
  let line = 1;
  let start = 0;
  for (let end = text2.indexOf("\n"); end >= 0 && end < offset; end = text2.indexOf("\n", start)) {
    line++;
    start = end + 1;
  }
  return { line, column: offset - start + 1 };
}

// src/tfjson/json.ts
var LARGE_BYTES = 2 * 1024 * 1024;
var decoder2 = new TextDecoder();
var bytesOf2 = (input) => ArrayBuffer.isView(input) ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength) : new Uint8Array(input);
function readJson(input, origin) {
  if (ArrayBuffer.isView(input) || import_node_util.types.isArrayBuffer(input))
    return parse(textOf2(bytesOf2(input), origin), origin);
  if (typeof input !== "string") return withinDepth(input, origin);
  checkSize2(input, origin);
  return parse(input.replace(/^\ufeff/, ""), origin);
}
function readRoundedJson(bytes, origin) {
  const text2 = textOf2(bytes, origin);
  let value;
  try {
    value = JSON.parse(text2);
  } catch {
    return parse(text2, origin);
  }
  return bytes.length > LARGE_BYTES ? value : withinDepth(value, origin);
}
function encodeDocument(document) {
  const prefix = crypto().randomUUID();
  const text2 = JSON.stringify(document, function(key2, value) {
    const held = this[key2];
    return held instanceof ExactNumber || typeof held === "bigint" ? prefix + String(held) : value;
  });
  return text2.replace(new RegExp(`"${prefix}([^"]*)"`, "g"), "$1");
}
function parse(text2, origin) {
  try {
    return parseExactly(text2, origin.subject);
  } catch (error2) {
    throw error2 instanceof SyntaxFault ? explainSyntax(text2, error2, origin) : error2;
  }
}
function checkSize2(input, { subject }) {
  const size = Buffer.byteLength(input);
  if (size > LIMITS.jsonRead.most) throw new LimitProblem(subject, LIMITS.jsonRead);
  if (size > LARGE_BYTES) checkOutline(typeof input === "string" ? Buffer.from(input) : input, subject);
}
function textOf2(bytes, origin) {
  checkSize2(bytes, origin);
  const text2 = decoder2.decode(bytes);
  if ((0, import_node_buffer3.isUtf8)(bytes)) return text2;
  throw explainBytes(text2, origin) ?? new DocumentProblem(origin, "is not UTF-8 text");
}
function withinDepth(value, origin) {
  if (isDeeper(value, LIMITS.nesting.most)) throw new LimitProblem(origin.subject, LIMITS.nesting);
  return value;
}
function isDeeper(value, levels) {
  if (typeof value !== "object" || value === null || value instanceof ExactNumber) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((item) => isDeeper(item, levels - 1));
  for (const key2 in value) if (isDeeper(value[key2], levels - 1)) return true;
  return false;
}

// src/tfjson/value-type.ts
function isValueType(type) {
  if (!isList2(type)) return type === "string" || type === "number" || type === "bool" || type === "dynamic";
  const [kind, inner, optional = []] = type;
  if (kind === "object") {
    const areNames = isList2(optional) && optional.every((name) => typeof name === "string");
    return type.length <= 3 && areNames && isObject(inner) && Object.values(inner).every(isValueType);
  }
  if (type.length !== 2) return false;
  if (kind === "tuple") return isList2(inner) && inner.every(isValueType);
  return (kind === "list" || kind === "set" || kind === "map") && isValueType(inner);
}
var valueType = leaf("a Terraform type", isValueType);

// src/tfjson/state.ts
var resource2 = record2(
  {
    ...resourceName,
    index: key,
    provider_name: text,
    schema_version: number,
    values: anyObject,
    sensitive_values: anyValue,
    depends_on: texts,
    tainted: flag,
    deposed_key: text,
    identity_schema_version: number,
    identity: anyObject
  },
  "address"
);
var stateModule = record2({
  address: text,
  resources: listOf2(resource2),
  child_modules: listOf2(chosen(() => stateModule))
});
var stateValues = record2({
  outputs: mapOf2(record2({ sensitive: flag, value: anyValue, type: valueType })),
  root_module: stateModule
});
var state = record2(
  { format_version: text, terraform_version: text, values: stateValues, checks },
  "format_version"
);

// src/tfjson/plan.ts
var isImport = ({ change: change2 }) => Boolean(change2.importing);
var isMove = ({ address: address2, previous_address }) => Boolean(previous_address) && previous_address !== address2;
var change = record2(
  {
    actions: texts,
    before: anyValue,
    after: anyValue,
    after_unknown: anyValue,
    before_sensitive: anyValue,
    after_sensitive: anyValue,
    replace_paths: listOf2(listOf2(anyValue)),
    importing: record2({ id: text, unknown: flag, identity: anyValue }),
    generated_config: text,
    before_identity: anyValue,
    after_identity: anyValue
  },
  "actions"
);
var resourceChange = record2(
  {
    ...resourceName,
    change,
    previous_address: text,
    module_address: text,
    index: key,
    provider_name: text,
    deposed: text,
    action_reason: text
  },
  "address",
  "change"
);
var actionInvocation = record2({
  address: text,
  type: text,
  name: text,
  provider_name: text,
  config_values: anyValue,
  config_sensitive: anyValue,
  config_unknown: anyValue,
  lifecycle_action_trigger: record2({
    triggering_resource_address: text,
    action_trigger_event: text,
    action_trigger_block_index: number,
    actions_list_index: number
  }),
  invoke_action_trigger: anyObject
});
var changeFields = {
  resource_changes: listOf2(resourceChange),
  resource_drift: listOf2(resourceChange),
  deferred_changes: listOf2(record2({ reason: text, resource_change: resourceChange })),
  output_changes: mapOf2(change),
  action_invocations: listOf2(actionInvocation),
  errored: flag
};
var plannedChanges = record2(changeFields);
var plan = record2(
  {
    format_version: text,
    terraform_version: text,
    variables: mapOf2(record2({ value: anyValue })),
    planned_values: stateValues,
    ...changeFields,
    prior_state: state,
    configuration,
    relevant_attributes: listOf2(record2({ resource: text, attribute: listOf2(anyValue) })),
    checks,
    timestamp: text,
    applyable: flag,
    complete: flag
  },
  "format_version"
);

// src/tfjson/provider-schemas.ts
var documented = { description: text, description_kind: text, deprecated: flag };
var nesting = { nesting_mode: text, min_items: number, max_items: number };
var attributes = mapOf2(
  record2({
    ...documented,
    type: valueType,
    nested_type: record2({ ...nesting, attributes: chosen(() => attributes) }),
    required: flag,
    optional: flag,
    computed: flag,
    sensitive: flag,
    write_only: flag
  })
);
var block = record2({
  ...documented,
  attributes,
  block_types: mapOf2(record2({ ...nesting, block: chosen(() => block) }))
});
var schema = record2({ version: number, block });
var schemas = mapOf2(schema);
var identityAttribute = record2({
  type: valueType,
  description: text,
  required_for_import: flag,
  optional_for_import: flag
});
var parameter = record2({
  name: text,
  description: text,
  is_nullable: flag,
  type: valueType
});
var signature = record2({
  description: text,
  summary: text,
  deprecation_message: text,
  return_type: valueType,
  parameters: listOf2(parameter),
  variadic_parameter: parameter
});
var provider2 = record2({
  provider: schema,
  resource_schemas: schemas,
  data_source_schemas: schemas,
  ephemeral_resource_schemas: schemas,
  list_resource_schemas: schemas,
  action_schemas: schemas,
  state_store_schemas: schemas,
  resource_identity_schemas: mapOf2(
    record2({ version: number, attributes: mapOf2(identityAttribute) })
  ),
  functions: mapOf2(signature)
});
var providerSchemas = record2(
  { format_version: text, provider_schemas: mapOf2(provider2) },
  "format_version"
);

// src/tfjson/decode.ts
var PLAN = {
  name: "a plan",
  remedy: "Save the plan with `plan -out=PLAN`, then write the output of `terraform show -json PLAN` or `tofu show -json PLAN`.",
  signs: `planned_values resource_changes resource_drift deferred_changes output_changes action_invocations
    prior_state configuration variables errored applyable`.split(/\s+/),
  shape: plan
};
var STATE = {
  name: "a state",
  remedy: "Write it with `terraform show -json` or `tofu show -json`.",
  signs: ["values"],
  shape: state
};
var SCHEMAS = {
  name: "provider schemas",
  remedy: "Write it with `terraform providers schema -json` or `tofu providers schema -json`.",
  signs: ["provider_schemas"],
  shape: providerSchemas
};
var VERSION2 = /^(\d{1,6})\.(\d{1,6})(\.\d{1,6})?$/;
var versioned = record2({ format_version: text }, "format_version");
function isSupportedFormatVersion(version) {
  const [, major, minor] = (VERSION2.exec(version) ?? []).map(Number);
  return major === 1 || major === 0 && minor !== 0;
}
var kindOf3 = (document) => [PLAN, STATE, SCHEMAS].find(({ signs }) => isObject(document) && signs.some((sign) => sign in document));
function checkShape(value, shape, origin) {
  const fault = shape(value);
  if (!fault) return value;
  const { path, expected, found } = fault;
  const place = path.replace(/^\./, "") || "the top level";
  throw new DocumentProblem(origin, `is not valid: ${place} must be ${expected}, but is ${found}`);
}
function checkFormat(document, origin) {
  if (isObject(document) && !("format_version" in document)) {
    if ("@level" in document) throw streamProblem(origin);
    if ("encrypted_data" in document) throw new DocumentProblem(origin, "is an encrypted plan or state file");
    if ("lineage" in document) throw new DocumentProblem(origin, "is a raw state file");
  }
  const version = checkShape(document, versioned, origin).format_version;
  if (isSupportedFormatVersion(version)) return;
  if (!VERSION2.test(version))
    throw new DocumentProblem(origin, "has a format_version that is no version number");
  const remedy = "Versions from 0.1 and below 2.0 are supported: upgrade terramate-list-action for a later one.";
  throw new DocumentProblem(origin, `has the unsupported format_version ${version}`, remedy);
}
function checkKind(document, wanted, bare, origin) {
  checkFormat(document, origin);
  const found = kindOf3(document) ?? bare;
  if (found !== wanted) throw new DocumentProblem(origin, `holds ${found.name}, not ${wanted.name}`);
}
function decodeChanges(bytes, origin) {
  const document = readRoundedJson(bytes, origin);
  checkKind(document, PLAN, STATE, origin);
  return checkShape(document, plannedChanges, origin);
}

// src/plans/changes.ts
var NOTHING = {
  create: 0,
  update: 0,
  delete: 0,
  replace: 0,
  import: 0,
  move: 0,
  forget: 0,
  outputs: 0,
  drift: 0,
  deferred: 0
};
var BY_GRAVITY = [
  "delete",
  "replace",
  "forget",
  "update",
  "create",
  "import",
  "move",
  "outputs",
  "deferred",
  "drift"
];
var EFFECTS = [
  [isNoOp, []],
  [isRead, []],
  [isOpen, []],
  [isCreate, ["create"]],
  [isUpdate, ["update"]],
  [isDelete, ["delete"]],
  [isReplace, ["replace"]],
  [isForget, ["forget"]],
  [isForgetAndCreate, ["create", "forget"]]
];
function effectsOf({ actions }, place, origin) {
  for (const [matches2, effects] of EFFECTS) if (matches2(actions)) return effects;
  const names = actions.slice(0, 4).map((action) => /^[a-z][a-z_-]{0,31}$/i.test(action) ? `"${action}"` : "\u2026");
  throw new DocumentProblem(
    origin,
    `has the unknown action [${names.join(", ")}] in ${place()}`,
    "Nothing can be said of what an unknown action destroys: upgrade terramate-list-action."
  );
}
function changesOf(plan2, origin) {
  const changes = [];
  plan2.resource_changes?.forEach((resource3, index2) => {
    const effects = effectsOf(resource3.change, () => `resource_changes[${index2}].change.actions`, origin);
    if (resource3.mode === "data") return;
    const { address: name, action_reason, previous_address, deposed } = resource3;
    for (const kind of effects)
      changes.push({ kind, name, deposed: Boolean(deposed), reason: action_reason ?? void 0 });
    if (isImport(resource3)) changes.push({ kind: "import", name });
    if (isMove(resource3)) changes.push({ kind: "move", name, from: previous_address ?? void 0 });
  });
  for (const [name, change2] of Object.entries(plan2.output_changes ?? {})) {
    if (effectsOf(change2, () => "output_changes", origin).length > 0) changes.push({ kind: "outputs", name });
  }
  plan2.resource_drift?.forEach(({ address: name, change: change2 }, index2) => {
    const effects = effectsOf(change2, () => `resource_drift[${index2}].change.actions`, origin);
    if (effects.length > 0) changes.push({ kind: "drift", name });
  });
  plan2.deferred_changes?.forEach(({ resource_change: resource3 }, index2) => {
    if (resource3)
      effectsOf(resource3.change, () => `deferred_changes[${index2}].resource_change.change.actions`, origin);
    changes.push({ kind: "deferred", name: resource3?.address ?? "" });
  });
  return changes;
}
function digestPlan(plan2, origin, mostNamed) {
  if (plan2.errored) {
    const remedy = "An errored plan is incomplete: fix the error in the log of the stack's plan job, and plan again.";
    throw new DocumentProblem(origin, "is an errored plan", remedy);
  }
  const byKind = Map.groupBy(changesOf(plan2, origin), ({ kind }) => kind);
  const counts = { ...NOTHING };
  for (const [kind, { length: length2 }] of byKind) counts[kind] = length2;
  const named = BY_GRAVITY.flatMap((kind) => byKind.get(kind) ?? []).slice(0, mostNamed);
  return { counts, named, invocations: plan2.action_invocations?.length ?? 0 };
}
var destroys = (counts) => counts.delete + counts.replace > 0;
var changesAnything = (counts) => BY_GRAVITY.some((kind) => kind !== "drift" && counts[kind] > 0);

// src/output/markdown.ts
init_problem();
init_text();
var SUMMARY_BYTES = 1024 * 1024;
var MOST_TABLE_ROWS = 500;
var LONGEST_TEXT = 400;
var escapeText = (text2) => printable(abridge(text2, LONGEST_TEXT)).replace(
  /[&<>\\`*_[\]|~#!$@]|:(?=\S)|(?<=www)\./gi,
  (sign) => `&#${sign.charCodeAt(0)};`
);
var code = (text2) => `<code>${escapeText(text2)}</code>`;
function table(head, rows) {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
var collapsed = (title, body) => `<details><summary>${title}</summary>

${body}

</details>`;
function fitting(items, bytes, render2) {
  const rendered = [];
  for (const item of items) {
    const one = render2(item);
    bytes -= Buffer.byteLength(typeof one === "string" ? one : one.join(" | ")) + 8;
    if (bytes < 0) break;
    rendered.push(one);
  }
  return rendered;
}

// src/output/plan-summary.ts
var SHARE = { failures: 2 / 16, destroys: 4 / 16, overview: 2 / 16, details: 5 / 16, paths: 1 / 32 };
var OPEN_ROWS = 30;
var FEWEST_DETAILS = 10;
var TITLES = {
  delete: "Delete",
  replace: "Replace",
  forget: "Forget",
  update: "Update",
  create: "Create",
  import: "Import",
  move: "Move",
  outputs: "Output",
  deferred: "Deferred",
  drift: "Drift"
};
var REASONS = /* @__PURE__ */ new Map([
  ["replace_because_cannot_update", "cannot be updated in place"],
  ["replace_because_tainted", "tainted"],
  ["replace_by_request", "requested with -replace"],
  ["replace_by_triggers", "replace_triggered_by"],
  ["delete_because_no_resource_config", "no longer in the configuration"],
  ["delete_because_wrong_repetition", "count or for_each was added or removed"],
  ["delete_because_count_index", "index beyond count"],
  ["delete_because_each_key", "key no longer in for_each"],
  ["delete_because_no_module", "its module is gone"],
  ["delete_because_no_move_target", "moved to an address without configuration"]
]);
var isDestroy = ({ kind }) => kind === "delete" || kind === "replace";
var sum = (plans, ...kinds) => plans.reduce((total, { counts }) => kinds.reduce((more, kind) => more + counts[kind], total), 0);
var abridgement = (shown, total, rest) => shown < total ? `

Abridged to ${shown} of ${total}. ${rest}` : "";
var IN_FILE = `The ${code("file")} output has every stack's counts.`;
var IN_PLANS = "The plans have the rest.";
function boundedTable(head, items, total, share, rest, render2) {
  const rows = fitting(items.slice(0, MOST_TABLE_ROWS), share * SUMMARY_BYTES, render2);
  return table(head, rows) + abridgement(rows.length, total, rest);
}
function failureSection(failures) {
  const remedies = [...Map.groupBy(failures, ({ remedy }) => remedy).keys()].filter(Boolean);
  const list = boundedTable(
    ["Stack", "Problem"],
    failures,
    failures.length,
    SHARE.failures,
    "The log names them all.",
    ({ stack, finding }) => [code(stack.path), escapeText(finding)]
  );
  const advice = remedies.map((remedy) => `- ${escapeText(remedy).replace(/&#96;(.+?)&#96;/g, "<code>$1</code>")}`).join("\n");
  return `### No usable plan: ${plural(failures.length, "stack")}

${list}

${advice}`;
}
function destroySection(plans) {
  const total = sum(plans, "delete", "replace");
  const each = total > MOST_TABLE_ROWS ? Math.max(1, Math.floor(MOST_TABLE_ROWS / plans.length)) : total;
  const items = plans.flatMap(
    ({ stack, named }) => named.filter(isDestroy).slice(0, each).map((change2) => ({ stack, change: change2 }))
  );
  const list = boundedTable(
    ["Stack", "Action", "Resource", "Why"],
    items,
    total,
    SHARE.destroys,
    IN_PLANS,
    ({ stack, change: change2 }) => [
      code(stack.path),
      TITLES[change2.kind],
      code(change2.name),
      change2.deposed ? "left by a failed replacement" : REASONS.get(change2.reason) ?? ""
    ]
  );
  return `### Destroyed: ${plural(total, "resource")} in ${plural(plans.length, "stack")}

${list}`;
}
function verdict({ needsApply, staleFrom, counts }) {
  const apply2 = destroys(counts) ? "**destroys**" : needsApply ? "yes" : "no";
  return staleFrom ? `${apply2}, stale: plan again after ${code(staleFrom.path)}` : apply2;
}
function overviewSection(plans) {
  const kinds = BY_GRAVITY.filter((kind) => sum(plans, kind) > 0);
  const head = ["Stack", "Apply", ...kinds.map((kind) => TITLES[kind])];
  const list = boundedTable(head, plans, plans.length, SHARE.overview, IN_FILE, (plan2) => [
    code(plan2.stack.path),
    verdict(plan2),
    ...kinds.map((kind) => String(plan2.counts[kind] || ""))
  ]);
  return `### Stacks

${plans.length > OPEN_ROWS ? collapsed(plural(plans.length, "stack"), list) : list}`;
}
var changeLine = ({ kind, name, from, deposed }) => `- ${TITLES[kind]} ${from ? `${code(from)} to ` : ""}${name ? code(name) : "a resource"}${deposed ? " (deposed)" : ""}`;
function detailSection(plans) {
  const bytes = SHARE.details * SUMMARY_BYTES;
  const lines = Math.max(FEWEST_DETAILS, Math.floor(10 * MOST_TABLE_ROWS / plans.length));
  const each = Math.max(bytes / plans.length / 1.5, 200 * FEWEST_DETAILS);
  const isShort = sum(plans, ...BY_GRAVITY) <= OPEN_ROWS;
  const blocks2 = fitting(plans, bytes, (plan2) => {
    const total = sum([plan2], ...BY_GRAVITY);
    const shown = fitting(plan2.named.slice(0, lines), each, changeLine);
    const list = shown.join("\n") + abridgement(shown.length, total, IN_PLANS);
    const title = `${code(plan2.stack.path)}: ${plural(total, "change")}`;
    return isShort ? `${title}

${list}` : collapsed(title, list);
  });
  return `### Changes

${blocks2.join("\n\n")}${abridgement(blocks2.length, plans.length, IN_FILE)}`;
}
function pathList(title, stacks) {
  const shown = fitting(
    stacks.slice(0, MOST_TABLE_ROWS),
    SHARE.paths * SUMMARY_BYTES,
    ({ path }) => code(path)
  );
  const list = shown.join(", ") + abridgement(shown.length, stacks.length, "");
  return `### ${title}: ${plural(stacks.length, "stack")}

${stacks.length > OPEN_ROWS ? collapsed("Show", list) : list}`;
}
function planSummary({ plans: byStack, failures, overlooked }) {
  const plans = [...byStack.values()];
  const destroying = plans.filter(({ counts }) => destroys(counts));
  const applied = [.../* @__PURE__ */ new Set([...destroying, ...plans.filter(({ needsApply }) => needsApply)])];
  const resting = plans.filter(({ needsApply }) => !needsApply);
  const notable = [...applied, ...resting.filter(({ counts }) => counts.drift > 0)];
  const detailed = notable.filter(({ named }) => named.length > 0);
  const unchanged2 = resting.filter(({ counts }) => counts.drift === 0).map(({ stack }) => stack);
  const sections = [
    `## Plans: ${applied.length} of ${plural(plans.length + failures.length, "stack")} to apply`,
    failures.length > 0 && `**The step failed: no usable plan for ${plural(failures.length, "stack")}.** This covers only the others.`,
    destroying.length > 0 ? destroySection(destroying) : failures.length === 0 && "No plan destroys anything.",
    failures.length > 0 && failureSection(failures),
    notable.length > 0 && overviewSection(notable),
    overlooked.length > 0 && pathList("Stale after this apply, but not in the list", overlooked),
    detailed.length > 0 && detailSection(detailed),
    unchanged2.length > 0 && pathList("No changes", unchanged2)
  ];
  return `${sections.filter(Boolean).join("\n\n")}
`;
}

// src/output/text.ts
init_paths();
init_text();
function stacksText(stacks, workingDirectory, reasonOf) {
  let text2 = "";
  for (const stack of stacks) {
    if (!stack.generated) continue;
    const relative2 = relativePath(workingDirectory, stack.path);
    const dir = /^\s*::/.test(relative2) ? `./${relative2}` : relative2;
    text2 += `${printable(reasonOf ? `${dir} - ${reasonOf(stack)}` : dir)}
`;
  }
  return text2;
}

// src/plans/assess.ts
init_limits();
init_problem();
init_text();

// src/plans/heap.ts
var import_node_v8 = require("node:v8");
var MOST_YOUNG_BYTES = 32 * 1024 * 1024;
function capYoungGeneration() {
  const young = (0, import_node_v8.getHeapSpaceStatistics)().find(({ space_name }) => space_name === "new_space");
  if (young && young.space_size >= MOST_YOUNG_BYTES) (0, import_node_v8.setFlagsFromString)("--semi-space-growth-factor=1");
}

// src/plans/assess.ts
var MOST_NAMED_CHANGES = 1e4;
var FEWEST_NAMED_EACH = 10;
function readPlans(stacks, dirOf, files) {
  const digests = /* @__PURE__ */ new Map();
  const failures = [];
  const mostNamed = Math.max(FEWEST_NAMED_EACH, Math.ceil(MOST_NAMED_CHANGES / stacks.length));
  for (const stack of stacks) {
    capYoungGeneration();
    const dir = dirOf(stack.path);
    const origin = { subject: quote(files.nameOf(dir)), remedy: PLAN.remedy };
    try {
      digests.set(stack, digestPlan(decodeChanges(files.read(dir, origin), origin), origin, mostNamed));
    } catch (error2) {
      if (error2 instanceof DocumentProblem)
        failures.push({ stack, finding: error2.finding, remedy: error2.remedy });
      else if (error2 instanceof LimitProblem) failures.push({ stack, finding: error2.message, remedy: "" });
      else throw error2;
    }
  }
  return [digests, failures];
}
function assessPlans(edges, stacks, dirOf, files) {
  const [digests, failures] = readPlans(stacks, dirOf, files);
  const producers = stacks.filter((stack) => digests.get(stack)?.counts.outputs);
  const stale = producers.length > 0 ? edges.data().reach(producers, "next") : /* @__PURE__ */ new Map();
  const plans = /* @__PURE__ */ new Map();
  for (const [stack, digest2] of digests) {
    const needsApply = changesAnything(digest2.counts) || stale.has(stack);
    plans.set(stack, { ...digest2, stack, needsApply, staleFrom: stale.get(stack) });
  }
  const listed = new Set(stacks);
  return { plans, failures, overlooked: byPath(stale.keys()).filter((stack) => !listed.has(stack)) };
}
function* stacksWithPlans({ plans }, listed) {
  for (const { stack, needsApply, counts, staleFrom } of plans.values()) {
    const status = { needs_apply: needsApply, ...counts, stale: staleFrom !== void 0 };
    for (const entry of listed.get(stack) ?? []) yield entry.withPlan(status);
  }
}
var rowFlags = ({ plans }) => ({
  destroy(stack) {
    const plan2 = plans.get(stack);
    return plan2 !== void 0 && destroys(plan2.counts);
  },
  stale: (stack) => plans.get(stack)?.staleFrom !== void 0
});
var somePaths = (stacks) => listSome(stacks.map(({ path }) => quote(path)));
function warnOfOmissions({ plans, overlooked }, warn) {
  if (overlooked.length > 0) {
    warn(
      `This apply changes outputs that reach ${plural(overlooked.length, "stack")} outside the list, which will be stale: ${somePaths(overlooked)}. Plan and apply those too: list with dependency-filters: include-all-dependents.`
    );
  }
  const invoking = [...plans.values()].filter(({ invocations, needsApply }) => invocations > 0 && !needsApply);
  if (invoking.length > 0) {
    const paths = somePaths(invoking.map(({ stack }) => stack));
    warn(
      `Plans that only invoke provider actions are not in the matrix: ${paths}. Apply them in a step of their own.`
    );
  }
}
function unusablePlans({ plans, failures }, directory) {
  const total = plural(plans.size + failures.length, "stack");
  const lines = [`No usable plan in ${quote(directory)} for ${failures.length} of ${total}.`];
  for (const [remedy, group] of Map.groupBy(failures, (failure) => failure.remedy)) {
    if (remedy) lines.push(remedy);
    for (const { stack, finding } of group) lines.push(`- ${JSON.stringify(stack.path)}: ${finding}`);
  }
  return new PlanError(lines.join("\n"));
}

// src/plans/plan-files.ts
var import_node_fs2 = require("node:fs");
var import_node_path6 = require("node:path");
init_disk();
init_file_tree();
init_limits();
init_memo();
init_paths();
var remedyIfMissing = (planFile) => `Check that each stack's plan job ran and wrote ${planFile}. To keep the folders, upload with \`path: "**/${planFile}"\` (and \`include-hidden-files\` below a dot-directory), and download into plans-directory with \`merge-multiple: true\`.`;
var PlanFiles = class {
  constructor(directory, planFile) {
    this.directory = directory;
    this.planFile = planFile;
  }
  directory;
  planFile;
  disk = new DiskStorage("");
  treeAt = memoize(
    (root) => (0, import_node_fs2.statSync)(root, { throwIfNoEntry: false })?.isDirectory() ? diskTree(root) : void 0
  );
  /** The way from the directory to the plan of the stack whose row has `dir`. */
  nameOf(dir) {
    return relativeHostPath(this.directory, (0, import_node_path6.join)(this.directory, dir, this.planFile));
  }
  /** The bytes stay valid only until the next read. */
  read(dir, origin) {
    try {
      const file = this.locate(dir, origin);
      if ((0, import_node_fs2.statSync)(file).size > LIMITS.jsonRead.most) throw new LimitProblem(origin.subject, LIMITS.jsonRead);
      return this.disk.read(file, LIMITS.jsonRead.most + 1);
    } catch (error2) {
      if (error2 instanceof OutsideProblem) {
        throw new DocumentProblem(
          origin,
          "leads out of plans-directory",
          "Copy the plan there, in place of a symlink."
        );
      }
      const { code: code2 } = error2;
      throw code2 ? new DocumentProblem(origin, `cannot be read (${code2})`, "Check the file's owner and mode.") : error2;
    }
  }
  locate(dir, origin) {
    const [, up = "", down = ""] = /^((?:\.\.\/)*)(.*)$/s.exec(this.nameOf(dir)) ?? [];
    const tree2 = this.treeAt((0, import_node_path6.resolve)(this.directory, up));
    const found = tree2?.resolve(`/${down}`);
    if (tree2 && found?.kind === "file") return tree2.hostPath(found.path);
    if (found && found.kind !== "missing") throw new DocumentProblem(origin, "is not a regular file");
    throw new DocumentProblem(origin, "is missing", remedyIfMissing(this.planFile));
  }
};

// src/plans/stack-list.ts
var import_node_fs3 = require("node:fs");
init_limits();
init_problem();
var REMEDY = "Give the file that the list action's `file` output names, or the output of `terramate-list --format json`.";
var listedStack = record2(
  { path: record2({ absolute: text }, "absolute"), status: anyObject },
  "path"
);
function read(file, subject) {
  try {
    return (0, import_node_fs3.readFileSync)(file);
  } catch (error2) {
    const { code: code2 } = error2;
    if (code2 === "ERR_FS_FILE_TOO_LARGE") throw new LimitProblem(subject, LIMITS.jsonWritten);
    const remedy = "Jobs share no files: upload it as an artifact in the listing job, and download it in this one.";
    throw new PlanError(
      code2 === "ENOENT" ? `${subject} does not exist. ${remedy}` : `${subject} cannot be read (${code2 ?? messageOf(error2)}). ${REMEDY}`
    );
  }
}
function toEntry({ bytes, hasNumbers }, origin) {
  const parse2 = () => checkShape((hasNumbers ? readJson : readRoundedJson)(bytes, origin), listedStack, origin);
  return {
    path: parse2().path.absolute,
    withPlan(plan2) {
      const stack = parse2();
      return (hasNumbers ? encodeDocument : JSON.stringify)({ ...stack, status: { ...stack.status, plan: plan2 } });
    }
  };
}
function readStackList(file) {
  const origin = { subject: `The stack list ${quote(file)}`, remedy: REMEDY };
  const bytes = read(file, origin.subject);
  const entries = [];
  const isWhole = splitArray(bytes, origin.subject, (element) => {
    entries.push(
      toEntry(element, { ...origin, subject: `Entry ${entries.length + 1} of the stack list ${quote(file)}` })
    );
  });
  if (isWhole) return entries;
  if (bytes.length > LIMITS.jsonRead.most && entries.length > 0)
    throw new DocumentProblem(origin, `is damaged after entry ${entries.length}`);
  readRoundedJson(bytes, origin);
  throw new DocumentProblem(origin, "is not a JSON array of stacks");
}
function listedStacks(entries, project) {
  const byNormalPath = new Map(project.stacks.map((stack) => [stack.path.normalize(), stack]));
  const listed = Map.groupBy(
    entries,
    ({ path }) => project.stackAt(path) ?? byNormalPath.get(path.normalize())
  );
  const strangers = listed.get(void 0)?.map(({ path }) => quote(path));
  if (!strangers) return listed;
  throw new PlanError(
    `The stack list names stacks that are not in the project at ${project.tree.hostRoot}: ${listSome(strangers)}. Check out the commit that was listed, and give both actions the same root and working-directory.`
  );
}

// src/pipeline/phases.ts
function phaseLog({ info: info2 }) {
  let since = Date.now();
  return (message) => {
    const now = Date.now();
    info2(`${message} (${now - since} ms)`);
    since = now;
  };
}

// src/pipeline/site.ts
var import_node_fs8 = require("node:fs");
var import_node_path14 = require("node:path");
init_disk();
init_file_tree();
init_paths();
init_problem();

// src/git/checkout.ts
var import_node_fs6 = require("node:fs");
var import_node_path9 = require("node:path");
init_disk();
init_memo();
init_paths();
init_problem();

// src/git/git-directory.ts
var import_node_fs4 = require("node:fs");
var import_node_path7 = require("node:path");
init_text();
var isFile = (path) => (0, import_node_fs4.statSync)(path, { throwIfNoEntry: false })?.isFile() ?? false;
var textOf3 = (file) => isFile(file) ? (0, import_node_fs4.readFileSync)(file, "utf8").trim() : "";
var GitDirectory = class {
  own;
  /** What linked worktrees share. */
  common;
  constructor(topLevel) {
    this.own = (0, import_node_path7.resolve)(topLevel, /^gitdir: (.+)/.exec(textOf3((0, import_node_path7.join)(topLevel, ".git")))?.[1] ?? ".git");
    this.common = (0, import_node_path7.resolve)(this.own, textOf3((0, import_node_path7.join)(this.own, "commondir")));
  }
  /** The commits whose parents a shallow clone leaves out. Fetching changes them. */
  boundary() {
    return new Set(linesOf(textOf3((0, import_node_path7.join)(this.common, "shallow"))));
  }
  isShallow() {
    return this.boundary().size > 0;
  }
  /** Whether commits may lack their trees or files. */
  isPartial() {
    const packs = (0, import_node_path7.join)(this.common, "objects", "pack");
    return (0, import_node_fs4.existsSync)(packs) && (0, import_node_fs4.readdirSync)(packs).some((name) => name.endsWith(".promisor"));
  }
  /** Whether the working tree may leave files out, or hold text files in place of symlinks. */
  mayDisguiseFiles() {
    const config = `${textOf3((0, import_node_path7.join)(this.common, "config"))}
${textOf3((0, import_node_path7.join)(this.own, "config.worktree"))}`;
    return /^\s*(sparseCheckout\s*(=\s*"?(true|yes|on|1)\b|$)|symlinks\s*=\s*"?(false|no|off|0)\b)/im.test(
      config
    );
  }
};

// src/git/checkout.ts
init_git();
init_objects();
var LONGEST_LINK = 4096;
function findTopLevel(directory) {
  for (; !(0, import_node_fs6.existsSync)((0, import_node_path9.join)(directory, ".git")); directory = (0, import_node_path9.dirname)(directory)) {
    if ((0, import_node_path9.dirname)(directory) === directory) return void 0;
  }
  return directory;
}
var IndexedStorage = class {
  constructor(disk, index2) {
    this.disk = disk;
    this.skipped = listingsOf(index2.filter(({ skipped }) => skipped));
    this.links = new Set(index2.filter(({ mode }) => mode === SYMLINK_MODE).map(({ path }) => path));
  }
  disk;
  skipped;
  links;
  hidden = /* @__PURE__ */ new Set();
  textLinks = /* @__PURE__ */ new Set();
  listings = /* @__PURE__ */ new Map();
  list(directory) {
    return cached(this.listings, directory, () => {
      const entries = new Map(this.hidden.has(directory) ? [] : this.disk.list(directory));
      for (const [name, kind] of entries) {
        const path = childPath(directory, name);
        if (kind !== "file" || !this.links.has(path)) continue;
        entries.set(name, "symlink");
        this.textLinks.add(path);
      }
      for (const [name, kind] of this.skipped.get(directory) ?? []) {
        if (entries.has(name)) continue;
        entries.set(name, kind);
        this.hidden.add(childPath(directory, name));
      }
      return entries;
    });
  }
  read(file, most) {
    this.refuseHidden(file);
    return this.disk.read(file, most);
  }
  readLink(link) {
    this.refuseHidden(link);
    return this.textLinks.has(link) ? Buffer.from(this.disk.read(link, LONGEST_LINK)).toString() : this.disk.readLink(link);
  }
  answersTo(path) {
    return this.disk.answersTo(path);
  }
  refuseHidden(path) {
    if (!this.hidden.has(path)) return;
    const remedy = 'Add its directory to "sparse-checkout", or check out the whole repository.';
    throw new FatalProblem(`${quote(path)} is needed, but the sparse checkout hides it. ${remedy}`);
  }
};
async function openCheckout(topLevel, env) {
  const disk = new DiskStorage(topLevel);
  if (!new GitDirectory(topLevel).mayDisguiseFiles()) return disk;
  const records = recordsOf(await new Git(topLevel, env).run(["ls-files", "-z", "-t", "--stage"]));
  const index2 = records.map((record3) => ({
    path: `/${record3.slice(record3.indexOf("	") + 1)}`,
    mode: record3.slice(2, 8),
    skipped: record3.startsWith("S")
  }));
  return new IndexedStorage(disk, index2);
}

// src/pipeline/site.ts
init_parse();
init_tree();
init_configuration();

// src/project/load.ts
init_order();
init_paths();
init_configuration();

// src/project/global-definitions.ts
init_limits();
init_memo();
init_problem();
init_scanner();
init_schema();
function checkMapBlocks({ blocks: blocks2 }) {
  for (const nested of blocks2) {
    if (nested.type !== "map") {
      throw new ConfigError(`globals holds attributes and map blocks. Write ${nested.type} = { \u2026 }.`, nested);
    }
    onlyLabel(nested);
    requiredAttribute(nested, "for_each");
    requiredAttribute(nested, "key");
  }
}
function addBlock(merged2, block2) {
  const [first] = block2.labels;
  if (first !== void 0 && !isIdentifier(first)) {
    throw new ConfigError(
      `The first label of globals must be an identifier, which ${quote(first)} is not.`,
      block2
    );
  }
  if (block2.labels.length > LIMITS.nesting.most) throw new LimitProblem("This global", LIMITS.nesting, block2);
  mergeAttributes(merged2.attributes, block2.attributes);
  for (const nested of block2.blocks) merged2.maps.set(onlyLabel(nested), nested);
}
function globalDefinitions({ blocks: blocks2 }) {
  const byLabels = /* @__PURE__ */ new Map();
  for (const block2 of blocks2) {
    if (block2.type !== "globals") continue;
    const { labels } = block2;
    addBlock(
      cached(byLabels, JSON.stringify(labels), () => ({ labels, attributes: /* @__PURE__ */ new Map(), maps: /* @__PURE__ */ new Map() })),
      block2
    );
  }
  const definitions = [];
  for (const { labels, attributes: attributes2, maps } of byLabels.values()) {
    if (labels.length > 0 && attributes2.size === 0) definitions.push({ key: labels, origin: void 0 });
    for (const [name, origin] of maps) {
      if (attributes2.has(name))
        throw new ConfigError(`${quote(name)} is also set as an attribute. Remove one.`, origin);
      definitions.push({ key: [...labels, name], origin });
    }
    for (const [name, origin] of attributes2) definitions.push({ key: [...labels, name], origin });
  }
  definitions.sort((a, b) => a.key.length - b.key.length);
  return Map.groupBy(definitions, ({ key: key2 }) => key2[0]);
}

// src/project/scopes.ts
init_memo();
init_paths();
init_values();

// src/project/globals.ts
init_memo();
init_problem();
init_error();
init_evaluate();
init_values();
init_map_block();
var FailedGlobal = class extends Problem {
};
var isUnset = (origin) => "expression" in origin && origin.expression.kind === "variable" && origin.expression.name === "unset";
function define(slot, { key: key2, origin }) {
  const fills = !origin || !isUnset(origin);
  for (const part of key2.slice(1)) {
    slot.filled ||= fills;
    const name = `${slot.name}.${part}`;
    slot = cached(slot.inner, part, () => ({ name, inner: /* @__PURE__ */ new Map() }));
  }
  slot.filled = !origin;
  if (!origin) return;
  slot.origin = origin;
  slot.inner.clear();
}
function overridden(definitions) {
  if (definitions.length < 2) return definitions;
  return new Map(definitions.map((one) => [JSON.stringify([!one.origin, one.key]), one])).values();
}
var Globals = class {
  constructor(layers, scope, omitsFailures) {
    this.layers = layers;
    this.scope = scope;
    this.omitsFailures = omitsFailures;
  }
  layers;
  scope;
  omitsFailures;
  kind = "lazy";
  name = "global";
  slots = /* @__PURE__ */ new Map();
  evaluating = [];
  keys() {
    const keys = this.layers.flatMap((layer) => [...layer.keys()].filter((key2) => key2 !== void 0));
    return this.usable(new Set(keys), (key2) => this.get(key2));
  }
  get(key2) {
    const slot = cached(this.slots, key2, () => {
      const definitions = this.layers.flatMap((layer) => layer.get(key2) ?? []);
      const top = { name: `global.${key2}`, inner: /* @__PURE__ */ new Map() };
      for (const definition of overridden(definitions)) define(top, definition);
      return definitions.length > 0 ? top : void 0;
    });
    return slot && this.read(slot, () => void 0);
  }
  /** `inherited` is what the enclosing object's own value has at this key. */
  read(slot, inherited) {
    const { origin, inner, name } = slot;
    if (origin && inner.size === 0) return this.evaluate(slot, origin);
    const entries = () => {
      const base = origin ? this.evaluate(slot, origin) : inherited();
      if (base === void 0) return void 0;
      if (isMapping(base) && kindOf(base) === "object") return base.entries;
      throw new HclError(
        `${name} is ${describe(base)}, which a labelled globals block cannot extend.`,
        origin
      );
    };
    if (!slot.filled && !entries()) return void 0;
    const get = (key2) => {
      const child2 = inner.get(key2);
      return child2 ? this.read(child2, () => entries()?.get(key2)) : entries()?.get(key2);
    };
    return slot.extended ??= {
      kind: "lazy",
      name,
      keys: () => this.usable(/* @__PURE__ */ new Set([...entries()?.keys() ?? [], ...inner.keys()]), get),
      get
    };
  }
  usable(keys, get) {
    if (!this.omitsFailures || this.evaluating.length > 0) return keys;
    for (const key2 of keys) {
      try {
        get(key2);
      } catch (error2) {
        if (!(error2 instanceof HclError)) throw error2;
        this.scope.budget.spendOnFailure();
        keys.delete(key2);
      }
    }
    return keys;
  }
  evaluate(slot, origin) {
    if (slot.result || isUnset(origin)) return slot.result?.value;
    const { evaluating, scope } = this;
    if (slot.evaluating) {
      const cycle = [...evaluating.slice(evaluating.indexOf(slot.name)), slot.name].join(" \u2192 ");
      throw new FailedGlobal(`Globals form a cycle: ${cycle}.`, origin);
    }
    slot.evaluating = true;
    evaluating.push(slot.name);
    try {
      slot.result = {
        value: "expression" in origin ? evaluate(origin.expression, scope) : evaluateMapBlock(origin, scope)
      };
      return slot.result.value;
    } catch (error2) {
      if (!(error2 instanceof HclError || error2 instanceof FailedGlobal)) throw error2;
      if (evaluating.length > 1) throw new FailedGlobal(error2.message, error2.where);
      throw new HclError(`${slot.name} cannot be evaluated: ${error2.message}`, error2.where);
    } finally {
      slot.evaluating = false;
      evaluating.pop();
    }
  }
};

// src/project/scopes.ts
var TERRAMATE_VERSION = "0.17.2";
var noVariable = () => void 0;
function stackMetadata({ id, name, description, tags, path, parent }) {
  return record({
    id: id ?? void 0,
    name,
    description,
    tags: stringList(tags),
    path: record({
      absolute: path,
      relative: path.slice(1),
      basename: baseName(path) || ROOT,
      to_root: relativePath(path, ROOT)
    }),
    parent: parent && record({ id: parent.id ?? "", tags: stringList(parent.tags) })
  });
}
var Scopes = class {
  constructor(configuration2, target) {
    this.configuration = configuration2;
    this.target = target;
  }
  configuration;
  target;
  budget = new Budget();
  definitions = /* @__PURE__ */ new Map();
  stackList = () => stringList([]);
  /** Sets `terramate.stacks.list`, which is known only once the stack blocks are read. */
  listStacks(paths) {
    this.stackList = once(() => stringList(paths()));
  }
  /** Functions and no variables, as in a `stack` block. */
  bare(directory) {
    const files = { tree: this.configuration.tree, directory };
    return { variable: noVariable, function: terramateFunction, files, budget: this.budget };
  }
  /** `terramate` without a stack, and no globals. */
  root() {
    const terramate = this.metadata(void 0);
    return { ...this.bare(ROOT), variable: (name) => name === "terramate" ? terramate : void 0 };
  }
  /** As `root`, with the globals of a directory. */
  directory(path) {
    return this.withGlobals(this.bare(ROOT), path, void 0);
  }
  stack(stack) {
    return this.withGlobals(this.bare(stack.path), stack.path, stack);
  }
  /** Also refuses globals that a directory sets twice. */
  globalsOf(path) {
    return cached(this.definitions, path, () => globalDefinitions(this.configuration.directory(path)));
  }
  withGlobals(bare, path, stack) {
    const terramate = once(() => this.metadata(stack));
    const globals = once(
      () => new Globals(
        lineage(path).reverse().map((above) => this.globalsOf(above)),
        scope,
        stack === void 0
      )
    );
    const scope = {
      ...bare,
      variable: (name) => name === "global" ? globals() : name === "terramate" ? terramate() : void 0
    };
    return scope;
  }
  metadata(stack) {
    const { hostRoot } = this.configuration.tree;
    return lazyRecord("terramate", {
      version: () => TERRAMATE_VERSION,
      root: () => record({ path: record({ fs: record({ absolute: hostRoot, basename: baseName(hostRoot) }) }) }),
      stacks: () => record({ list: this.stackList() }),
      target: () => this.target,
      stack: () => stack && stackMetadata(stack),
      name: () => stack?.name,
      path: () => stack?.path,
      description: () => stack?.description
    });
  }
};

// src/project/settings.ts
init_paths();
init_problem();
init_evaluate();
init_fields();
init_schema();
var KNOWN_KEYS = new RegExp(
  `^(${[
    "required_version(_allow_prereleases)?",
    "config\\.(experiments|disable_safeguards)",
    "config\\.git\\.(default_branch|default_remote|check_untracked|check_uncommitted|check_remote)",
    "config\\.change_detection\\.(git\\.untracked|git\\.uncommitted|terragrunt\\.enabled)",
    "config\\.cloud\\.(organization|location|targets\\.enabled)",
    "config\\.(run|generate|telemetry)\\..*"
  ].join("|")})$`
);
function terramateAttributes({ blocks: blocks2 }) {
  const merged2 = /* @__PURE__ */ new Map();
  const add = (block2, prefix) => {
    mergeAttributes(
      merged2,
      block2.attributes.map((attribute) => ({ ...attribute, name: prefix + attribute.name }))
    );
    for (const nested of block2.blocks) add(nested, `${prefix}${nested.type}.`);
  };
  for (const block2 of blocks2) if (block2.type === "terramate") add(block2, "");
  return merged2;
}
function warnOfNestedSettings(directory, warn) {
  if (directory.path === ROOT || !directory.blocks.some(({ type }) => type === "terramate")) return;
  for (const [name, attribute] of terramateAttributes(directory)) {
    if (!name.startsWith("config.") || name.startsWith("config.run.")) continue;
    return warn(
      `terramate.${name} counts only in the project's root. Move it there, or set the root option.`,
      attribute
    );
  }
}
function readSettings(root, scope, warn) {
  const attributes2 = terramateAttributes(root);
  for (const [name, attribute] of attributes2) {
    if (!KNOWN_KEYS.test(name))
      warn(`The setting terramate.${name} is unknown, and ignored. Check its spelling.`, attribute);
  }
  const text2 = (name) => {
    const attribute = attributes2.get(`config.${name}`);
    return attribute && (readString(attribute, scope) || void 0);
  };
  const choice = (name, choices) => {
    const attribute = attributes2.get(`config.${name}`);
    const value = attribute ? evaluate(attribute.expression, scope) : choices[0];
    const chosen2 = choices.find((one) => one === value);
    if (chosen2 !== void 0) return chosen2;
    const allowed = choices.map((one) => typeof one === "string" ? quote(one) : String(one)).join(", ");
    throw new ConfigError(`terramate.config.${name} must be one of ${allowed}.`, attribute);
  };
  const isOn = (name) => [true, "on"].includes(choice(name, [true, false, "on", "off"]));
  const experiments = attributes2.get("config.experiments");
  return {
    experiments: experiments ? readStringList(experiments, scope, "allowed") : [],
    git: { defaultBranch: text2("git.default_branch"), defaultRemote: text2("git.default_remote") },
    changeDetection: {
      untracked: isOn("change_detection.git.untracked"),
      uncommitted: isOn("change_detection.git.uncommitted"),
      terragrunt: choice("change_detection.terragrunt.enabled", ["auto", "off", "force"])
    },
    cloud: {
      organization: text2("cloud.organization"),
      location: choice("cloud.location", ["eu", "us"]),
      targets: choice("cloud.targets.enabled", [false, true])
    }
  };
}

// src/project/sharing.ts
init_file_tree();
init_memo();
init_order();
init_problem();
init_fields();
init_schema();
var SharingReader = class {
  constructor(configuration2, scopes, stacks, warn) {
    this.configuration = configuration2;
    this.scopes = scopes;
    this.warn = warn;
    for (const stack of stacks) this.byId.set(stack.id, stack);
  }
  configuration;
  scopes;
  warn;
  byId = /* @__PURE__ */ new Map();
  origins = /* @__PURE__ */ new Map();
  sharingOf(stack) {
    const inputs = this.blocksOf(stack, "input");
    const outputs = this.blocksOf(stack, "output");
    if (inputs.length + outputs.length === 0) return void 0;
    const scope = this.scopes.stack(stack);
    const describe2 = (block2) => {
      const backend = this.attempt(stack, block2, "backend", scope);
      return { name: onlyLabel(block2), backend: this.unlessFailed(backend) ?? "" };
    };
    const origins = this.originsOf(stack);
    return {
      outputs: sortedBy(outputs, onlyLabel).map(describe2),
      inputs: sortedBy(inputs, onlyLabel).map((block2) => ({
        ...describe2(block2),
        from: this.unlessFailed(origins.get(block2))
      }))
    };
  }
  producersOf(stack) {
    const producers = /* @__PURE__ */ new Set();
    for (const origin of this.originsOf(stack).values()) {
      if (origin instanceof Problem) throw origin;
      if (origin) producers.add(origin);
    }
    return [...producers];
  }
  blocksOf(stack, type) {
    return this.configuration.directory(stack.path).blocks.filter((block2) => block2.type === type);
  }
  originsOf(stack) {
    return cached(this.origins, stack, () => {
      let scope;
      const originOf = (block2) => {
        const id = this.attempt(stack, block2, "from_stack_id", scope ??= this.scopes.stack(stack));
        if (id instanceof Problem) return id;
        if (!this.byId.has(id)) {
          const input = `the input ${quote(onlyLabel(block2))} of ${quote(stack.path)}`;
          this.warn(`No stack has the id ${quote(id)}, which ${input} names. Ids are case-sensitive.`, block2);
        }
        return this.byId.get(id);
      };
      return new Map(this.blocksOf(stack, "input").map((block2) => [block2, originOf(block2)]));
    });
  }
  attempt(stack, block2, name, scope) {
    try {
      return readString(requiredAttribute(block2, name), scope);
    } catch (error2) {
      if (!isRecoverable(error2) || error2 instanceof OutsideProblem) throw error2;
      const subject = `${name} of the ${block2.type} ${quote(onlyLabel(block2))} of ${quote(stack.path)}`;
      return new ConfigError(`Cannot evaluate ${subject}: ${error2.message}`, error2.where);
    }
  }
  unlessFailed(result) {
    if (!(result instanceof Problem)) return result;
    this.warn(result.message, result.where);
    return void 0;
  }
};

// src/project/stack-block.ts
init_problem();
init_fields();
init_model();
var ID = /^[\w-]{1,64}$/;
var isListField = (name) => LIST_FIELDS.includes(name);
function readStackBlock({ path, blocks: blocks2 }, scopeAt) {
  const [block2, second] = blocks2.filter(({ type }) => type === "stack");
  if (!block2) return void 0;
  if (second)
    throw new ConfigError(`This directory has a stack block at ${formatLocation(block2)}. Keep one.`, second);
  const [nested] = block2.blocks;
  if (nested)
    throw new ConfigError(`A stack block holds no blocks. Move ${quote(nested.type)} out of it.`, nested);
  const scope = scopeAt(path);
  const fields = { ...NO_FIELDS };
  let id = null;
  for (const attribute of block2.attributes) {
    const { name } = attribute;
    if (name === "name" || name === "description") {
      fields[name] = readString(attribute, scope);
    } else if (isListField(name)) {
      fields[name] = readStringList(attribute, scope, "refused");
    } else if (name === "id") {
      id = readString(attribute, scope) || null;
      if (id !== null && !ID.test(id)) {
        throw new ConfigError(`${quote(id)} is no valid id. Use 1 to 64 letters, digits, _ and -.`, attribute);
      }
    } else if (name === "from_bundle_file" || name === "from_bundle_label") {
      readString(attribute, scope);
    } else {
      const known = ["id", "name", "description", ...LIST_FIELDS].join(", ");
      throw new ConfigError(`A stack has no attribute ${quote(name)}. It has ${known}.`, attribute);
    }
  }
  return { path, id, fields, block: block2 };
}

// src/project/stacks.ts
init_order();
init_paths();
init_problem();
init_fields();
var NO_BUNDLES = [];
function nearestStack(path, stackAt) {
  for (; ; path = parentPath(path)) {
    const stack = stackAt(path);
    if (stack || path === ROOT) return stack;
  }
}
function watchedFile(tree2, directory, written) {
  const path = resolvePath(directory, written);
  if (!path)
    throw new ConfigError(`The watched file ${quote(written)} is outside the project. Remove it from watch.`);
  const { kind } = tree2.resolve(path);
  if (kind === "file" || kind === "missing") return { path, exists: kind === "file" };
  throw new ConfigError(
    `${quote(written)} is not a regular file, so it cannot be watched. List the files instead.`
  );
}
function refuseSharedIds(stacks) {
  const owners = /* @__PURE__ */ new Map();
  for (const stack of stacks) {
    if (stack.id === null) continue;
    const owner = owners.get(stack.id.toLowerCase());
    if (owner) {
      const clash = `${quote(stack.path)} and ${quote(owner.path)} have the id ${quote(stack.id)}, ignoring case`;
      throw new ConfigError(`The stacks ${clash}. Give one of them another.`, stack.where);
    }
    owners.set(stack.id.toLowerCase(), stack);
  }
}
function assembleStacks(configuration2, blocks2, contributions) {
  const { tree: tree2 } = configuration2;
  const declared = new Map(blocks2.map((block2) => [block2.path, block2]));
  const contributed = Map.groupBy(contributions, ({ path }) => path);
  const places = new Map(blocks2.map(({ path, block: block2 }) => [path, block2]));
  for (const { path, enabled, where } of contributions) {
    if (enabled && !places.has(path) && !configuration2.isSkipped(path)) places.set(path, where);
  }
  const stacks = /* @__PURE__ */ new Map();
  const stackAt = (path) => stacks.get(path);
  for (const path of sorted(places.keys())) {
    const own = declared.get(path);
    const raw = own?.fields ?? NO_FIELDS;
    const bundles = contributed.get(path) ?? NO_BUNDLES;
    const where = places.get(path) ?? { file: path };
    const text2 = (field) => raw[field] || (bundles.find(({ metadata }) => metadata[field])?.metadata[field] ?? "");
    const list = (field) => {
      if (bundles.length === 0) return raw[field].length < 2 ? raw[field] : sorted(raw[field]);
      return sortedSet([raw[field], ...bundles.map(({ metadata }) => metadata[field])].flat());
    };
    const watch = list("watch");
    stacks.set(path, {
      path,
      id: own?.id ?? null,
      index: stacks.size,
      name: text2("name") || baseName(path === ROOT ? tree2.hostRoot : path),
      description: text2("description"),
      tags: list("tags"),
      before: list("before"),
      after: list("after"),
      wants: list("wants"),
      wanted_by: list("wanted_by"),
      watch,
      watched: at(where, () => watch.map((written) => watchedFile(tree2, path, written))),
      parent: nearestStack(parentPath(path), stackAt),
      raw,
      bundles,
      generated: own !== void 0,
      where
    });
  }
  refuseSharedIds(stacks.values());
  return stacks;
}

// src/project/load.ts
var usesBundles = ({ blocks: blocks2 }) => blocks2.some(({ type }) => type === "bundle" || type === "component");
function checkGlobals({ blocks: blocks2, path }, scopes) {
  const globals = blocks2.filter(({ type }) => type === "globals");
  globals.forEach(checkMapBlocks);
  if (globals.length > 1) scopes.globalsOf(path);
}
function openProject(source, host) {
  const { tree: tree2, repository } = source;
  const configuration2 = new Configuration(tree2, host.warn);
  const scopes = new Scopes(configuration2, source.target);
  const settings = readSettings(configuration2.directory(ROOT), scopes.bare(ROOT), host.warn);
  async function load() {
    const discovery = await configuration2.discover();
    const blocks2 = discovery.directories.flatMap((directory) => {
      warnOfNestedSettings(directory, host.warn);
      checkGlobals(directory, scopes);
      return readStackBlock(directory, (path) => scopes.bare(path)) ?? [];
    });
    scopes.listStacks(() => sorted(blocks2.map(({ path }) => path)));
    const bundles = discovery.yamlFiles.length > 0 || discovery.directories.some(usesBundles) ? await (await Promise.resolve().then(() => (init_bundles(), bundles_exports))).loadBundles({ configuration: configuration2, discovery, scopes, host }) : void 0;
    const byPath2 = assembleStacks(configuration2, blocks2, bundles?.contributions ?? []);
    const stacks = [...byPath2.values()];
    const sharing = new SharingReader(configuration2, scopes, stacks, host.warn);
    return {
      tree: tree2,
      repository,
      configuration: configuration2,
      settings,
      stacks,
      stackAt: (path) => byPath2.get(path),
      scopeOf: (stack) => scopes.stack(stack),
      sharingOf: (stack) => sharing.sharingOf(stack),
      producersOf: (stack) => sharing.producersOf(stack),
      componentsOf: async (some) => await bundles?.componentsOf(some) ?? /* @__PURE__ */ new Map()
    };
  }
  return { ...source, settings, load };
}

// src/pipeline/site.ts
var isDirectory = (path) => (0, import_node_fs8.existsSync)(path) && (0, import_node_fs8.statSync)(path).isDirectory();
function hostDirectory(name, from, written) {
  const path = [written, written.normalize("NFC"), written.normalize("NFD")].map((one) => (0, import_node_path14.resolve)(from, one)).find(isDirectory);
  if (path) return import_node_fs8.realpathSync.native(path);
  throw new OptionError(
    `${name}: there is no directory ${quote(written)} in ${from}. Correct it, or check it out first.`
  );
}
function setsRequiredVersion(directory) {
  const tree2 = diskTree(directory);
  return [...tree2.list(ROOT)].some(([name, kind]) => {
    if (kind === "directory" || !isTerramateFile(name)) return false;
    const { blocks: blocks2 } = parseFile({ path: (0, import_node_path14.join)(directory, name), text: tree2.readText(childPath(ROOT, name)) });
    return blocks2.some((block2) => block2.type === "terramate" && attributeNamed(block2, "required_version"));
  });
}
function configuredRoot(start) {
  for (let directory = start; ; directory = (0, import_node_path14.dirname)(directory)) {
    if (setsRequiredVersion(directory)) return directory;
    if ((0, import_node_path14.dirname)(directory) !== directory) continue;
    throw new OptionError(
      `${start} is in no git repository, and nothing above it sets terramate.required_version. Run actions/checkout first, or set root.`
    );
  }
}
function findSite(options, workspaceAsGiven) {
  const workspace = hostDirectory("The workspace", process.cwd(), workspaceAsGiven);
  const givenRoot = options.root ? hostDirectory("root", workspace, options.root) : void 0;
  const start = options.workingDirectory ? hostDirectory("working-directory", workspace, options.workingDirectory) : givenRoot ?? workspace;
  const topLevel = findTopLevel(givenRoot ?? start);
  const root = givenRoot ?? topLevel ?? configuredRoot(start);
  const workingDirectory = fromHostPath(root, start) ?? (fromHostPath(start, root) && ROOT);
  if (workingDirectory) return { workspace, root, topLevel, workingDirectory };
  throw new OptionError(
    `working-directory: ${start} is outside the root, ${root}. Both are relative to the workspace.`
  );
}
async function openSite({ root, topLevel }, host, target) {
  if (topLevel === void 0) {
    return openProject({ tree: diskTree(root), repository: void 0, target }, host);
  }
  const tree2 = new FileTree(await openCheckout(topLevel, host.env), topLevel);
  const prefix = fromHostPath(topLevel, root) ?? ROOT;
  return openProject({ tree: tree2.subtree(prefix), repository: { tree: tree2, prefix }, target }, host);
}

// src/pipeline/review.ts
async function runReview(site, request, host) {
  const phase = phaseLog(host);
  const entries = readStackList(request.file);
  const project = await (await openSite(site, host)).load();
  const graph = graphOf(project, host);
  const listed = listedStacks(entries, project);
  const stacks = request.runOrder ? graph.order().arrange([...listed.keys()]) : [...listed.keys()];
  phase(`Loaded ${plural(project.stacks.length, "stack")}, ${stacks.length} of them listed`);
  const files = new PlanFiles(request.plansDirectory, request.planFile);
  const assessment = assessPlans(graph.edges, stacks, workspaceDirs(project, request.workspace), files);
  warnOfOmissions(assessment, host.warn);
  phase(`Read ${plural(assessment.plans.size, "plan")}`);
  function verdict2() {
    if (assessment.failures.length > 0) throw unusablePlans(assessment, request.plansDirectory);
    const plans = [...assessment.plans.values()];
    const toApply = plans.filter(({ needsApply }) => needsApply).map(({ stack }) => stack);
    return {
      ...buildMatrices(graph, toApply, request, host.warn, rowFlags(assessment)),
      stacks: { [Symbol.iterator]: () => stacksWithPlans(assessment, listed) },
      count: toApply.length,
      hasDestroy: plans.some(({ counts }) => destroys(counts)),
      hasDrift: plans.some(({ counts }) => counts.drift > 0),
      // A stack that has a plan was generated for its plan job, even if this checkout lacks it.
      text: () => stacksText(
        toApply.map((stack) => ({ ...stack, generated: true })),
        site.workingDirectory
      )
    };
  }
  return { summary: () => planSummary(assessment), verdict: verdict2 };
}

// src/action/step.ts
var import_node_fs10 = require("node:fs");
var import_node_os2 = require("node:os");
var import_node_path17 = require("node:path");

// node_modules/@actions/core/lib/command.js
var os = __toESM(require("os"), 1);

// node_modules/@actions/core/lib/utils.js
function toCommandValue(input) {
  if (input === null || input === void 0) {
    return "";
  } else if (typeof input === "string" || input instanceof String) {
    return input;
  }
  return JSON.stringify(input);
}
function toCommandProperties(annotationProperties) {
  if (!Object.keys(annotationProperties).length) {
    return {};
  }
  return {
    title: annotationProperties.title,
    file: annotationProperties.file,
    line: annotationProperties.startLine,
    endLine: annotationProperties.endLine,
    col: annotationProperties.startColumn,
    endColumn: annotationProperties.endColumn
  };
}

// node_modules/@actions/core/lib/command.js
function issueCommand(command, properties, message) {
  const cmd = new Command(command, properties, message);
  process.stdout.write(cmd.toString() + os.EOL);
}
var CMD_STRING = "::";
var Command = class {
  constructor(command, properties, message) {
    if (!command) {
      command = "missing.command";
    }
    this.command = command;
    this.properties = properties;
    this.message = message;
  }
  toString() {
    let cmdStr = CMD_STRING + this.command;
    if (this.properties && Object.keys(this.properties).length > 0) {
      cmdStr += " ";
      let first = true;
      for (const key2 in this.properties) {
        if (this.properties.hasOwnProperty(key2)) {
          const val = this.properties[key2];
          if (val) {
            if (first) {
              first = false;
            } else {
              cmdStr += ",";
            }
            cmdStr += `${key2}=${escapeProperty(val)}`;
          }
        }
      }
    }
    cmdStr += `${CMD_STRING}${escapeData(this.message)}`;
    return cmdStr;
  }
};
function escapeData(s) {
  return toCommandValue(s).replace(/%/g, "%25").replace(/\r/g, "%0D").replace(/\n/g, "%0A");
}
function escapeProperty(s) {
  return toCommandValue(s).replace(/%/g, "%25").replace(/\r/g, "%0D").replace(/\n/g, "%0A").replace(/:/g, "%3A").replace(/,/g, "%2C");
}

// node_modules/@actions/core/lib/file-command.js
var crypto2 = __toESM(require("crypto"), 1);
var fs = __toESM(require("fs"), 1);
var os2 = __toESM(require("os"), 1);
function issueFileCommand(command, message) {
  const filePath = process.env[`GITHUB_${command}`];
  if (!filePath) {
    throw new Error(`Unable to find environment variable for file command ${command}`);
  }
  if (!fs.existsSync(filePath)) {
    throw new Error(`Missing file at path: ${filePath}`);
  }
  fs.appendFileSync(filePath, `${toCommandValue(message)}${os2.EOL}`, {
    encoding: "utf8"
  });
}
function prepareKeyValueMessage(key2, value) {
  const delimiter = `ghadelimiter_${crypto2.randomUUID()}`;
  const convertedValue = toCommandValue(value);
  if (key2.includes(delimiter)) {
    throw new Error(`Unexpected input: name should not contain the delimiter "${delimiter}"`);
  }
  if (convertedValue.includes(delimiter)) {
    throw new Error(`Unexpected input: value should not contain the delimiter "${delimiter}"`);
  }
  return `${key2}<<${delimiter}${os2.EOL}${convertedValue}${os2.EOL}${delimiter}`;
}

// node_modules/@actions/core/lib/core.js
var os4 = __toESM(require("os"));

// node_modules/@actions/core/lib/summary.js
var import_os = require("os");
var import_fs = require("fs");
var __awaiter = function(thisArg, _arguments, P, generator) {
  function adopt(value) {
    return value instanceof P ? value : new P(function(resolve6) {
      resolve6(value);
    });
  }
  return new (P || (P = Promise))(function(resolve6, reject) {
    function fulfilled(value) {
      try {
        step(generator.next(value));
      } catch (e) {
        reject(e);
      }
    }
    function rejected(value) {
      try {
        step(generator["throw"](value));
      } catch (e) {
        reject(e);
      }
    }
    function step(result) {
      result.done ? resolve6(result.value) : adopt(result.value).then(fulfilled, rejected);
    }
    step((generator = generator.apply(thisArg, _arguments || [])).next());
  });
};
var { access, appendFile, writeFile } = import_fs.promises;
var SUMMARY_ENV_VAR = "GITHUB_STEP_SUMMARY";
var Summary = class {
  constructor() {
    this._buffer = "";
  }
  /**
   * Finds the summary file path from the environment, rejects if env var is not found or file does not exist
   * Also checks r/w permissions.
   *
   * @returns step summary file path
   */
  filePath() {
    return __awaiter(this, void 0, void 0, function* () {
      if (this._filePath) {
        return this._filePath;
      }
      const pathFromEnv = process.env[SUMMARY_ENV_VAR];
      if (!pathFromEnv) {
        throw new Error(`Unable to find environment variable for $${SUMMARY_ENV_VAR}. Check if your runtime environment supports job summaries.`);
      }
      try {
        yield access(pathFromEnv, import_fs.constants.R_OK | import_fs.constants.W_OK);
      } catch (_a) {
        throw new Error(`Unable to access summary file: '${pathFromEnv}'. Check if the file has correct read/write permissions.`);
      }
      this._filePath = pathFromEnv;
      return this._filePath;
    });
  }
  /**
   * Wraps content in an HTML tag, adding any HTML attributes
   *
   * @param {string} tag HTML tag to wrap
   * @param {string | null} content content within the tag
   * @param {[attribute: string]: string} attrs key-value list of HTML attributes to add
   *
   * @returns {string} content wrapped in HTML element
   */
  wrap(tag, content, attrs = {}) {
    const htmlAttrs = Object.entries(attrs).map(([key2, value]) => ` ${key2}="${value}"`).join("");
    if (!content) {
      return `<${tag}${htmlAttrs}>`;
    }
    return `<${tag}${htmlAttrs}>${content}</${tag}>`;
  }
  /**
   * Writes text in the buffer to the summary buffer file and empties buffer. Will append by default.
   *
   * @param {SummaryWriteOptions} [options] (optional) options for write operation
   *
   * @returns {Promise<Summary>} summary instance
   */
  write(options) {
    return __awaiter(this, void 0, void 0, function* () {
      const overwrite = !!(options === null || options === void 0 ? void 0 : options.overwrite);
      const filePath = yield this.filePath();
      const writeFunc = overwrite ? writeFile : appendFile;
      yield writeFunc(filePath, this._buffer, { encoding: "utf8" });
      return this.emptyBuffer();
    });
  }
  /**
   * Clears the summary buffer and wipes the summary file
   *
   * @returns {Summary} summary instance
   */
  clear() {
    return __awaiter(this, void 0, void 0, function* () {
      return this.emptyBuffer().write({ overwrite: true });
    });
  }
  /**
   * Returns the current summary buffer as a string
   *
   * @returns {string} string of summary buffer
   */
  stringify() {
    return this._buffer;
  }
  /**
   * If the summary buffer is empty
   *
   * @returns {boolen} true if the buffer is empty
   */
  isEmptyBuffer() {
    return this._buffer.length === 0;
  }
  /**
   * Resets the summary buffer without writing to summary file
   *
   * @returns {Summary} summary instance
   */
  emptyBuffer() {
    this._buffer = "";
    return this;
  }
  /**
   * Adds raw text to the summary buffer
   *
   * @param {string} text content to add
   * @param {boolean} [addEOL=false] (optional) append an EOL to the raw text (default: false)
   *
   * @returns {Summary} summary instance
   */
  addRaw(text2, addEOL = false) {
    this._buffer += text2;
    return addEOL ? this.addEOL() : this;
  }
  /**
   * Adds the operating system-specific end-of-line marker to the buffer
   *
   * @returns {Summary} summary instance
   */
  addEOL() {
    return this.addRaw(import_os.EOL);
  }
  /**
   * Adds an HTML codeblock to the summary buffer
   *
   * @param {string} code content to render within fenced code block
   * @param {string} lang (optional) language to syntax highlight code
   *
   * @returns {Summary} summary instance
   */
  addCodeBlock(code2, lang) {
    const attrs = Object.assign({}, lang && { lang });
    const element = this.wrap("pre", this.wrap("code", code2), attrs);
    return this.addRaw(element).addEOL();
  }
  /**
   * Adds an HTML list to the summary buffer
   *
   * @param {string[]} items list of items to render
   * @param {boolean} [ordered=false] (optional) if the rendered list should be ordered or not (default: false)
   *
   * @returns {Summary} summary instance
   */
  addList(items, ordered = false) {
    const tag = ordered ? "ol" : "ul";
    const listItems = items.map((item) => this.wrap("li", item)).join("");
    const element = this.wrap(tag, listItems);
    return this.addRaw(element).addEOL();
  }
  /**
   * Adds an HTML table to the summary buffer
   *
   * @param {SummaryTableCell[]} rows table rows
   *
   * @returns {Summary} summary instance
   */
  addTable(rows) {
    const tableBody = rows.map((row) => {
      const cells = row.map((cell) => {
        if (typeof cell === "string") {
          return this.wrap("td", cell);
        }
        const { header, data, colspan, rowspan } = cell;
        const tag = header ? "th" : "td";
        const attrs = Object.assign(Object.assign({}, colspan && { colspan }), rowspan && { rowspan });
        return this.wrap(tag, data, attrs);
      }).join("");
      return this.wrap("tr", cells);
    }).join("");
    const element = this.wrap("table", tableBody);
    return this.addRaw(element).addEOL();
  }
  /**
   * Adds a collapsable HTML details element to the summary buffer
   *
   * @param {string} label text for the closed state
   * @param {string} content collapsable content
   *
   * @returns {Summary} summary instance
   */
  addDetails(label, content) {
    const element = this.wrap("details", this.wrap("summary", label) + content);
    return this.addRaw(element).addEOL();
  }
  /**
   * Adds an HTML image tag to the summary buffer
   *
   * @param {string} src path to the image you to embed
   * @param {string} alt text description of the image
   * @param {SummaryImageOptions} options (optional) addition image attributes
   *
   * @returns {Summary} summary instance
   */
  addImage(src, alt, options) {
    const { width, height } = options || {};
    const attrs = Object.assign(Object.assign({}, width && { width }), height && { height });
    const element = this.wrap("img", null, Object.assign({ src, alt }, attrs));
    return this.addRaw(element).addEOL();
  }
  /**
   * Adds an HTML section heading element
   *
   * @param {string} text heading text
   * @param {number | string} [level=1] (optional) the heading level, default: 1
   *
   * @returns {Summary} summary instance
   */
  addHeading(text2, level) {
    const tag = `h${level}`;
    const allowedTag = ["h1", "h2", "h3", "h4", "h5", "h6"].includes(tag) ? tag : "h1";
    const element = this.wrap(allowedTag, text2);
    return this.addRaw(element).addEOL();
  }
  /**
   * Adds an HTML thematic break (<hr>) to the summary buffer
   *
   * @returns {Summary} summary instance
   */
  addSeparator() {
    const element = this.wrap("hr", null);
    return this.addRaw(element).addEOL();
  }
  /**
   * Adds an HTML line break (<br>) to the summary buffer
   *
   * @returns {Summary} summary instance
   */
  addBreak() {
    const element = this.wrap("br", null);
    return this.addRaw(element).addEOL();
  }
  /**
   * Adds an HTML blockquote to the summary buffer
   *
   * @param {string} text quote text
   * @param {string} cite (optional) citation url
   *
   * @returns {Summary} summary instance
   */
  addQuote(text2, cite) {
    const attrs = Object.assign({}, cite && { cite });
    const element = this.wrap("blockquote", text2, attrs);
    return this.addRaw(element).addEOL();
  }
  /**
   * Adds an HTML anchor tag to the summary buffer
   *
   * @param {string} text link text/content
   * @param {string} href hyperlink
   *
   * @returns {Summary} summary instance
   */
  addLink(text2, href) {
    const element = this.wrap("a", text2, { href });
    return this.addRaw(element).addEOL();
  }
};
var _summary = new Summary();

// node_modules/@actions/core/lib/platform.js
var import_os2 = __toESM(require("os"), 1);
var platform = import_os2.default.platform();
var arch = import_os2.default.arch();

// node_modules/@actions/core/lib/core.js
var ExitCode;
(function(ExitCode2) {
  ExitCode2[ExitCode2["Success"] = 0] = "Success";
  ExitCode2[ExitCode2["Failure"] = 1] = "Failure";
})(ExitCode || (ExitCode = {}));
function setSecret(secret) {
  issueCommand("add-mask", {}, secret);
}
function getInput(name, options) {
  const val = process.env[`INPUT_${name.replace(/ /g, "_").toUpperCase()}`] || "";
  if (options && options.required && !val) {
    throw new Error(`Input required and not supplied: ${name}`);
  }
  if (options && options.trimWhitespace === false) {
    return val;
  }
  return val.trim();
}
function setOutput(name, value) {
  const filePath = process.env["GITHUB_OUTPUT"] || "";
  if (filePath) {
    return issueFileCommand("OUTPUT", prepareKeyValueMessage(name, value));
  }
  process.stdout.write(os4.EOL);
  issueCommand("set-output", { name }, toCommandValue(value));
}
function debug(message) {
  issueCommand("debug", {}, message);
}
function error(message, properties = {}) {
  issueCommand("error", toCommandProperties(properties), message instanceof Error ? message.toString() : message);
}
function warning(message, properties = {}) {
  issueCommand("warning", toCommandProperties(properties), message instanceof Error ? message.toString() : message);
}
function info(message) {
  process.stdout.write(message + os4.EOL);
}

// src/action/step.ts
init_paths();
init_problem();
init_text();

// src/output/json-array.ts
var import_node_fs9 = require("node:fs");
var import_node_path15 = require("node:path");
init_limits();
init_problem();
var CHUNK_LENGTH = 1 << 16;
function* jsonArrayChunks(elements) {
  let chunk = "[";
  let separator = "\n";
  let written = 0;
  for (const element of elements) {
    chunk += separator + (typeof element === "string" ? element : JSON.stringify(element));
    separator = ",\n";
    if (chunk.length < CHUNK_LENGTH) continue;
    written += Buffer.byteLength(chunk);
    if (written > LIMITS.jsonWritten.most) throw new LimitProblem("The selection", LIMITS.jsonWritten);
    yield chunk;
    chunk = "";
  }
  yield separator === "\n" ? "[]\n" : `${chunk}
]
`;
}
function writeJsonArray(file, elements) {
  const draft = `${file}.${process.pid}.tmp`;
  let descriptor;
  try {
    if ((0, import_node_fs9.statSync)(file, { throwIfNoEntry: false })?.isFile() === false)
      throw new OutputError(`output-file: ${quote(file)} is not a regular file. Name one.`);
    (0, import_node_fs9.mkdirSync)((0, import_node_path15.dirname)(file), { recursive: true });
    descriptor = (0, import_node_fs9.openSync)(draft, "wx");
    try {
      for (const chunk of jsonArrayChunks(elements)) (0, import_node_fs9.writeFileSync)(descriptor, chunk);
    } finally {
      (0, import_node_fs9.closeSync)(descriptor);
    }
    (0, import_node_fs9.renameSync)(draft, file);
  } catch (error2) {
    if (descriptor !== void 0) (0, import_node_fs9.rmSync)(draft, { force: true });
    if (!isSystemError(error2)) throw error2;
    throw new OutputError(`Cannot write ${quote(file)} (${error2.message}). Choose another output-file.`);
  }
}

// src/pipeline/messages.ts
var import_node_path16 = require("node:path");
init_memo();
init_paths();
init_problem();
function errorMessage(error2) {
  return error2 instanceof Problem ? { message: error2.message, location: error2.location } : { message: messageOf(error2) };
}
var MOST_WARNINGS_PER_FILE = 1e3;
function distinctWarnings(receive) {
  const byFile = /* @__PURE__ */ new Map();
  return (message, where) => {
    const [file, position] = where && "source" in where ? [where.source.path, where.start] : [where?.file, where?.line];
    const seen = cached(byFile, file, () => /* @__PURE__ */ new Set());
    const most = where ? MOST_WARNINGS_PER_FILE : Infinity;
    if (seen.size > most || isRepeat(seen, `${position} ${message}`)) return;
    receive({
      message: seen.size > most ? `This file has over ${most} warnings. The rest are not shown.` : message,
      location: where && locate(where)
    });
  };
}
function fileFrom(directory, root, { file }) {
  return root !== void 0 && file.startsWith("/") ? relativeHostPath(directory, (0, import_node_path16.join)(root, file)) : void 0;
}
function formatMessage({ message, location }, file = location?.file) {
  if (file === void 0) return message;
  return `${file}${location?.line === void 0 ? "" : `:${location.line}`}: ${message}`;
}

// src/action/step.ts
var WARNING_BYTES = 32 * 1024;
function annotate(send, message, site) {
  const { location } = message;
  const file = site && location && fileFrom(site.topLevel ?? site.workspace, site.root, location);
  const text2 = formatMessage(message, file).split("\n").map(printable).join("\n");
  send(text2, file === void 0 ? {} : { file, startLine: location?.line, startColumn: location?.column });
}
function warningsSection(warnings) {
  if (warnings.length === 0) return "";
  const lines = fitting(warnings, WARNING_BYTES, (warning2) => `- ${escapeText(formatMessage(warning2))}`);
  const rest = warnings.length > lines.length ? `

Abridged to the first ${lines.length}. The log has the rest.` : "";
  return `
${collapsed(`Warnings: ${warnings.length}`, lines.join("\n") + rest)}
`;
}
function writeStacks(given, stacks) {
  const file = given ?? (0, import_node_path17.join)((0, import_node_fs10.mkdtempSync)((0, import_node_path17.join)(process.env.RUNNER_TEMP || (0, import_node_os2.tmpdir)(), "terramate-list-")), "stacks.json");
  writeJsonArray(file, stacks);
  return withSlashes(file);
}
async function runStep(table2, work) {
  let site;
  const warnings = [];
  const host = {
    env: process.env,
    info: (message) => info(printable(message)),
    mask: setSecret,
    warn: distinctWarnings((warning2) => {
      warnings.push(warning2);
      annotate(warning, warning2, site);
    })
  };
  try {
    const options = parseOptions(table2, (name) => getInput(name));
    site = findSite(options, process.env.GITHUB_WORKSPACE || ".");
    const writeSummary = async (render2) => {
      const file = process.env.GITHUB_STEP_SUMMARY;
      if (file && options.summary !== false)
        (0, import_node_fs10.appendFileSync)(file, await render2() + warningsSection(warnings));
    };
    const outputs = await work({ options, site, host, writeStacks, writeSummary });
    for (const [name, value] of Object.entries(outputs)) if (value !== void 0) setOutput(name, value);
  } catch (error2) {
    process.exitCode = ExitCode.Failure;
    annotate(error, errorMessage(error2), site);
    if (!(error2 instanceof Problem)) debug(error2 instanceof Error && error2.stack || messageOf(error2));
  }
}

// src/action/plans-main.ts
void runStep(PLANS_OPTIONS, async ({ options, site, host, writeStacks: writeStacks2, writeSummary }) => {
  const request = plansRequest(options, site.workspace);
  const review = await runReview(site, request, host);
  let verdict2;
  try {
    verdict2 = review.verdict();
    warnOfGitHubLimits({ matrix: verdict2.matrix, waves: verdict2.waves }, host.warn);
  } finally {
    await writeSummary(() => review.summary());
  }
  return {
    file: writeStacks2(request.outputFile, verdict2.stacks),
    matrix: verdict2.matrix,
    waves: verdict2.waves,
    count: verdict2.count,
    "has-stacks": verdict2.count > 0,
    "has-destroy": verdict2.hasDestroy,
    "has-drift": verdict2.hasDrift
  };
});
