// A file in a folder named `injected` runs in another process, and is imported as text: see .ci/injected-files.cjs.
declare module '*.cjs' {
  const text: string;
  export default text;
}
declare module '*.py' {
  const text: string;
  export default text;
}
declare module '*.sh' {
  const text: string;
  export default text;
}
declare module '*.rb' {
  const text: string;
  export default text;
}
declare module '*.php' {
  const text: string;
  export default text;
}
declare module '*.exs' {
  const text: string;
  export default text;
}
