// A person who works in a tree between ws's commands, and knows where each word of theirs lies.
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative } from "node:path";

const attempt = <T>(work: () => T): T | undefined => {
  try {
    return work();
  } catch {
    return undefined;
  }
};

export const isLink = (path: string) => attempt(() => lstatSync(path).isSymbolicLink()) === true;
export const realOf = (path: string) => attempt(() => realpathSync(path));
export const textAt = (path: string) => attempt(() => readFileSync(path, "utf8")) ?? "";
export const isBelow = (path: string, folder: string) => `${path}/`.startsWith(`${folder}/`);

/** The place of `path` itself, with the links above it followed. */
const placeOf = (path: string) => realOf(dirname(path)) && join(realOf(dirname(path))!, basename(path));

/** The regular files at or below `top`. No link is followed. */
export function filesAt(top: string): string[] {
  const stats = attempt(() => lstatSync(top));
  if (!stats?.isDirectory()) return stats?.isFile() ? [top] : [];
  return readdirSync(top).flatMap((name) => (name === ".git" ? [] : filesAt(join(top, name))));
}

export function meddler() {
  /** By word: the real path at which the person has put it. */
  const words = new Map<string, string>();
  /** The real paths of the links that the person has made, and of copies that they have made of those. */
  const ownLinks = new Set<string>();
  const ownCopies = new Set<string>();
  let count = 0;

  function forget(place: string) {
    for (const [word, real] of words) if (isBelow(real, place)) words.delete(word);
  }
  function link(place: string, target: string) {
    symlinkSync(relative(dirname(place), target), place);
    ownLinks.add(place);
  }
  function move(from: string, to: string) {
    renameSync(from, to);
    for (const [word, real] of words) if (isBelow(real, from)) words.set(word, to + real.slice(from.length));
    for (const own of [ownLinks, ownCopies])
      for (const path of [...own]) if (isBelow(path, from)) own.add(to + path.slice(from.length));
  }
  /** Writes through links, as an editor does. `change` gets the old text and a new word. */
  function write(path: string, change: (text: string, word: string) => string, prefix = "mine", isNumber = false) {
    const word = isNumber ? String(907_000 + ++count) : `${prefix}${++count}x`;
    const isWritten = attempt(() => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, change(textAt(path), word));
      return true;
    });
    if (!isWritten) return undefined;
    const real = realOf(path)!;
    for (const [other, place] of words) if (place === real && !textAt(real).includes(other)) words.delete(other);
    if (textAt(real).includes(word)) words.set(word, real);
    return word;
  }
  function remove(path: string) {
    const place = placeOf(path);
    if (!place) return;
    forget(place);
    attempt(() => rmSync(place, { recursive: true, force: true }));
  }
  const areApart = (a?: string, b?: string) => a !== undefined && b !== undefined && !isBelow(a, b) && !isBelow(b, a);

  return {
    words,
    ownCopies,
    write,
    remove,
    /** `rm -r path; ln -s target path` */
    replaceByLink(path: string, target: string) {
      const [place, real] = [placeOf(path), realOf(target)];
      if (!areApart(place, real) || isBelow(placeOf(target)!, place!)) return;
      remove(path);
      if (realOf(target)) link(place!, real!);
    },
    /** `rm -r to; mv from to`, and perhaps `ln -s to from` */
    moveOver(from: string, to: string, leavesLink: boolean) {
      attempt(() => mkdirSync(dirname(to), { recursive: true }));
      const [source, place] = [placeOf(from), placeOf(to)];
      if (!areApart(source, place) || !existsSync(from) || isLink(from)) return;
      remove(to);
      move(source!, place!);
      if (leavesLink) link(source!, place!);
    },
    /** What `sed -i` and `cp -L` make of a link. */
    replaceByCopy(path: string) {
      const [place, real] = [placeOf(path), realOf(path)];
      if (!isLink(path) || !areApart(place, real)) return;
      rmSync(place!);
      attempt(() => cpSync(real!, place!, { recursive: true, dereference: true }));
      if (ownLinks.delete(place!)) ownCopies.add(place!);
    },
    setMode(path: string, isPrivate: boolean) {
      if (existsSync(path) && statSync(path).isFile()) chmodSync(path, isPrivate ? 0o600 : 0o644);
    },
  };
}
