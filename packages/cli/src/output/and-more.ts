/** Ends a list of which `count` items are not shown. */
export const andMore = (count: number): string => `and ${count} more (--verbose lists all)`;
