interface Store<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** What a `Map` or `WeakMap` holds under a key, made on first use. */
export function cached<K, V>(map: Store<K, V>, key: K, make: () => NoInfer<V>): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as V;
}

/** The same for a load. One that fails is forgotten, so that the next use tries again. */
export function cachedLoad<K, V>(map: Map<K, Promise<V>>, key: K, load: () => Promise<V>): Promise<V> {
  return cached(map, key, () => {
    const loading = load();
    loading.catch(() => map.delete(key));
    return loading;
  });
}
