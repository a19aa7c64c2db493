-- A history as format version 1 wrote it. Every later release must open it, so it never changes.
PRAGMA application_id = 1129663568;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE builders (
  id INTEGER PRIMARY KEY, source TEXT NOT NULL, name TEXT NOT NULL, tags TEXT NOT NULL,
  premerge INTEGER NOT NULL, retired INTEGER NOT NULL, configuration TEXT NOT NULL,
  configured_at INTEGER NOT NULL, UNIQUE (source, name));
INSERT INTO "builders" VALUES(1,'http://buildbot.invalid/','amdgpu','',0,0,'{"compiler":"gcc"}',1798208073);
CREATE TABLE builds (
  id INTEGER PRIMARY KEY AUTOINCREMENT, builder INTEGER NOT NULL REFERENCES builders,
  key TEXT NOT NULL, number INTEGER NOT NULL, started_at INTEGER NOT NULL,
  finished_at INTEGER NOT NULL, colour TEXT NOT NULL, revision TEXT NOT NULL, url TEXT NOT NULL,
  failed_step TEXT NOT NULL, passed_steps TEXT NOT NULL, tests_ran INTEGER NOT NULL,
  UNIQUE (builder, key));
INSERT INTO "builds" VALUES(1,1,'1-1780000600',1,1780000600,1780000900,'green','3a2107228a5f19286cf4c34e29bec7e2745554d9','http://buildbot.invalid/#/builders/1/builds/1','','',0);
INSERT INTO "builds" VALUES(2,1,'2-1780001200',2,1780001200,1780001500,'red','a379045aa07d974ecbc94185a334379161606458','http://buildbot.invalid/#/builders/1/builds/2','check','',1);
CREATE TABLE comments (
  repository TEXT NOT NULL, pull_request INTEGER NOT NULL, digest TEXT NOT NULL, url TEXT NOT NULL,
  PRIMARY KEY (repository, pull_request)) WITHOUT ROWID;
CREATE TABLE failures (
  problem INTEGER NOT NULL REFERENCES problems, builder INTEGER NOT NULL REFERENCES builders,
  build INTEGER NOT NULL REFERENCES builds, test INTEGER NOT NULL REFERENCES tests,
  PRIMARY KEY (problem, builder, build, test)) WITHOUT ROWID;
INSERT INTO "failures" VALUES(1,1,2,1);
CREATE TABLE problem_keys (
  key TEXT NOT NULL, problem INTEGER NOT NULL REFERENCES problems,
  PRIMARY KEY (key, problem)) WITHOUT ROWID;
INSERT INTO "problem_keys" VALUES('1e8d7329360c33fe',1);
INSERT INTO "problem_keys" VALUES('d8ba6865e99533b0',1);
CREATE TABLE problem_tests (
  problem INTEGER NOT NULL REFERENCES problems, test INTEGER NOT NULL REFERENCES tests,
  PRIMARY KEY (problem, test)) WITHOUT ROWID;
INSERT INTO "problem_tests" VALUES(1,1);
CREATE TABLE problems (
  id INTEGER PRIMARY KEY, signature TEXT NOT NULL, failure TEXT NOT NULL,
  last_build INTEGER NOT NULL, open INTEGER NOT NULL DEFAULT 1,
  standing TEXT NOT NULL DEFAULT '', verdict TEXT NOT NULL DEFAULT '',
  judged_through INTEGER NOT NULL DEFAULT 0, failure_at INTEGER NOT NULL DEFAULT 0);
INSERT INTO "problems" VALUES(1,'check=define amdgpu_kernel void large | kind=filecheck | problem=CHECK0 expected string not found in input | test=LLVM :: tools/llvm-split/AMDGPU/kernels.ll','{"kind":"filecheck","test":"LLVM :: tools/llvm-split/AMDGPU/kernels.ll","file":"llvm/test/tools/llvm-split/AMDGPU/kernels.ll","line":5,"message":"CHECK0: expected string not found in input","expected":"; CHECK0: define amdgpu_kernel void @large","actual":"define amdgpu_kernel void @small() {","run_line":2,"command":"FileCheck --check-prefix=CHECK0 /b/src/llvm/test/tools/llvm-split/AMDGPU/kernels.ll < /b/build-bot/test/tools/llvm-split/AMDGPU/Output/kernels.ll.tmp0","signature":"check=define amdgpu_kernel void large | kind=filecheck | problem=CHECK0 expected string not found in input | test=LLVM :: tools/llvm-split/AMDGPU/kernels.ll"}',2,1,'{"state":"new","id":1,"first_seen":1780001500,"last_seen":1780001500,"tests":["LLVM :: tools/llvm-split/AMDGPU/kernels.ll"],"test_count":1,"good":"3a2107228a5f19286cf4c34e29bec7e2745554d9","bad":"a379045aa07d974ecbc94185a334379161606458","bots":[{"builder":"amdgpu","url":"http://buildbot.invalid/#/builders/1/builds/2","good":"3a2107228a5f19286cf4c34e29bec7e2745554d9","bad":"a379045aa07d974ecbc94185a334379161606458","builds":1,"open":true}]}','{"status":"found","commits":["a379045aa07d974ecbc94185a334379161606458"],"details":[{"commit":"a379045aa07d974ecbc94185a334379161606458","subject":"[AMDGPU] Simplify the choice of partition (#1002)","author":"Example Generator","pull_request":1002}],"proof":"boundary","cause":"regression","why":"The test''s result changes with this commit.","fix":"Fix or revert it; or, if the new output is right, update llvm/test/tools/llvm-split/AMDGPU/kernels.ll.","diff":"@@ -1,6 +1,7 @@\n ; ModuleID = ''module''\n-define amdgpu_kernel void @large(i32 %n) {\n-%a = mul i32 %n, 3\n-%b = add i32 %a, 1\n+define amdgpu_kernel void @small() {\n+ret void\n+}\n+define amdgpu_kernel void @tiny() {\n ret void\n }\n","confidence":0.999994,"builds":2,"probes":[{"commit":"a379045aa07d974ecbc94185a334379161606458","positions":[1],"outcome":"bad","runs":20,"failures":20,"build_seconds":0.793236,"test_seconds":3.364794,"log":"/b/cache/culprit/workspaces-v1/src-f6da6ceb/logs/a379045aa07d-c26a9839a9d9f9d0/probe.log"},{"commit":"3a2107228a5f19286cf4c34e29bec7e2745554d9","positions":[0],"outcome":"good","runs":3,"failures":0,"build_seconds":0.174588,"test_seconds":0.50472,"log":"/b/cache/culprit/workspaces-v1/src-f6da6ceb/logs/3a2107228a5f-1fa976de4a4b0d05/probe.log"}],"range_size":1,"positions":[1],"notes":["It has not been reverted, and reverts cleanly on a379045aa07d."],"repeat":"culprit bisect ''http://buildbot.invalid/#/builders/1/builds/2'' --test llvm/test/tools/llvm-split/AMDGPU/kernels.ll --good 3a2107228a5f --bad a379045aa07d --extend"}',2,1780001200);
CREATE TABLE runs (
  id INTEGER PRIMARY KEY, finished_at INTEGER NOT NULL, last_build INTEGER NOT NULL);
INSERT INTO "runs" VALUES(1,1798208079,2);
CREATE TABLE tests (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, base_name TEXT NOT NULL);
INSERT INTO "tests" VALUES(1,'LLVM :: tools/llvm-split/AMDGPU/kernels.ll','kernels.ll');
CREATE INDEX builds_in_order ON builds (builder, started_at, number);
CREATE INDEX tests_by_base_name ON tests (base_name);
CREATE INDEX problems_by_test ON problem_tests (test, problem);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('builds',2);
COMMIT;
