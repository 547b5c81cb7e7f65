packages:
  - packages/*
  - examples/*
engineStrict: true
onlyBuiltDependencies:
  - esbuild
