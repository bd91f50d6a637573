import { hash, randomFillSync } from "node:crypto";
import { storedText } from "./stored-text";

/** Where an event came from. */
export interface Origin {
  /** The import that loaded it, which is what a retraction names. */
  import?: string;
  /** The file's or configured source's name. */
  source?: string;
  /** The name of the key or login that wrote it. */
  key?: string;
}

/**
 * One entry of the ledger, in format 1. It is hashed exactly as stored, so it needs no canonical form. Stored data
 * must open in every later release: add a version rather than change this one.
 */
export interface Leaf<Data = object> {
  v: 1;
  seq: number;
  type: string;
  /** When it happened, and when it was stored, in epoch milliseconds. */
  at: number;
  recorded: number;
  origin: Origin;
  line?: number;
  identity?: string;
  /** Whatever a figure needs. */
  data: Data;
  /** SHA-256, in hex, of the salted text that is stored beside the leaf. */
  text?: string;
}

export interface EncodedLeaf {
  leaf: Leaf;
  json: string;
  text: string | null;
}

/** The parts of a leaf that do not depend on its place in the ledger, and take longest to make. */
export interface EncodedContent {
  data: string;
  /** As the ledger stores it. */
  text: string | null;
  digest?: string;
}

export function encodeContent(event: NewEvent): EncodedContent {
  const data = JSON.stringify(event.data);
  if (!event.text) return { data, text: null };
  const text = JSON.stringify({ salt: nextSalt(), ...event.text });
  return { data, text: storedText(text, event), digest: textDigest(text) };
}

/** Gives a function that encodes the leaves of one write. It joins what `JSON.stringify(leaf)` would give, from parts. */
export function leafEncoder(recorded: number, origin: Origin): (event: NewEvent, seq: number) => EncodedLeaf {
  const shared = `"recorded":${recorded},"origin":${JSON.stringify(origin)}`;
  return (event, seq) => {
    const { type, at, line, identity, data } = event;
    if (!Number.isFinite(at)) throw new Error(`This ${type} event has no time`);
    const content = event.encoded ?? encodeContent(event);
    let json = `{"v":1,"seq":${seq},"type":${quoted(type)},"at":${at},${shared}`;
    if (line !== undefined) json += `,"line":${line}`;
    if (identity !== undefined) json += `,"identity":${quoted(identity)}`;
    json += content.digest ? `,"data":${content.data},"text":"${content.digest}"}` : `,"data":${content.data}}`;
    const leaf: Leaf = { v: 1, seq, type, at, recorded, origin, line, identity, data, text: content.digest };
    return { leaf, json, text: content.text };
  };
}

/** RFC 6962: SHA-256 of a zero byte and the leaf's UTF-8. */
export function leafHash(json: string): Buffer {
  return Buffer.from(leafHashHex(json), "hex");
}

/** Twice as quick as making a Buffer for each leaf. */
export function leafHashHex(json: string): string {
  return hash("sha256", `\0${json}`);
}

export function textDigest(text: string): string {
  return hash("sha256", text);
}

function quoted(text: string): string {
  return /^[\w.-]*$/.test(text) ? `"${text}"` : JSON.stringify(text);
}

const SALT_BYTES = 16;
const saltPool = Buffer.alloc(SALT_BYTES * 1024);
let saltOffset = saltPool.length;

/** Without a salt, erased text could be guessed from its digest. Drawn in bulk, as each call to the OS is slow. */
function nextSalt(): string {
  if (saltOffset === saltPool.length) {
    randomFillSync(saltPool);
    saltOffset = 0;
  }
  saltOffset += SALT_BYTES;
  return saltPool.toString("base64url", saltOffset - SALT_BYTES, saltOffset);
}

export interface NewEvent<Data extends object = object, Text extends object = object> {
  type: string;
  at: number;
  data: Data;
  /** Free text and addresses. They can be erased, so no figure may depend on them. */
  text?: Text;
  /** An event whose identity is already stored is a duplicate, and is left out. */
  identity?: string;
  /** Its line in the file or request that it came from. */
  line?: number;
  /** Its data and text, where a bulk import has encoded them on another thread. `text` is then left out. */
  encoded?: EncodedContent;
}
