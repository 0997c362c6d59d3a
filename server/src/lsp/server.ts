export function listen(a: unknown, b: unknown) {
  void a;
  void b;
}
