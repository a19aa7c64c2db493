PRAGMA application_id = 1129663568;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE builders (
  id INTEGER PRIMARY KEY, source TEXT NOT NULL, name TEXT NOT NULL, tags TEXT NOT NULL,
  premerge INTEGER NOT NULL, retired INTEGER NOT NULL, configuration TEXT NOT NULL,
  configured_at INTEGER NOT NULL, UNIQUE (source, name));
INSERT INTO "builders" VALUES(1,'http://127.0.0.1:37065/','amdgpu','example
amdgpu',0,0,'{"compiler":"gcc"}',1798354069);
INSERT INTO "builders" VALUES(2,'http://127.0.0.1:37065/','asserts','example
asserts',0,0,'{}',1798354097);
INSERT INTO "builders" VALUES(3,'http://127.0.0.1:37065/','shared','example
shared',0,0,'{"compiler":"clang","linker":"lld"}',1798354097);
INSERT INTO "builders" VALUES(4,'http://127.0.0.1:37065/','spot','example
spot',0,0,'{}',0);
CREATE TABLE builds (
  id INTEGER PRIMARY KEY AUTOINCREMENT, builder INTEGER NOT NULL REFERENCES builders,
  key TEXT NOT NULL, number INTEGER NOT NULL, started_at INTEGER NOT NULL,
  finished_at INTEGER NOT NULL, colour TEXT NOT NULL, revision TEXT NOT NULL, url TEXT NOT NULL,
  failed_step TEXT NOT NULL, passed_steps TEXT NOT NULL, tests_ran INTEGER NOT NULL,
  UNIQUE (builder, key));
INSERT INTO "builds" VALUES(1,1,'1-1780000600',1,1780000600,1780000900,'green','17aa67e6286efa6ddbb1a0145bb108ea30255ad1','http://127.0.0.1:37065/#/builders/1/builds/1','','',0);
INSERT INTO "builds" VALUES(2,4,'1-1780002400',1,1780002400,1780002700,'green','17aa67e6286efa6ddbb1a0145bb108ea30255ad1','http://127.0.0.1:37065/#/builders/4/builds/1','','',0);
INSERT INTO "builds" VALUES(3,2,'1-1780001200',1,1780001200,1780001500,'green','17aa67e6286efa6ddbb1a0145bb108ea30255ad1','http://127.0.0.1:37065/#/builders/2/builds/1','','',0);
INSERT INTO "builds" VALUES(4,3,'1-1780001800',1,1780001800,1780002100,'green','17aa67e6286efa6ddbb1a0145bb108ea30255ad1','http://127.0.0.1:37065/#/builders/3/builds/1','','',0);
INSERT INTO "builds" VALUES(5,1,'2-1780003000',2,1780003000,1780003300,'red','757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3','http://127.0.0.1:37065/#/builders/1/builds/2','check','',1);
INSERT INTO "builds" VALUES(6,4,'2-1780004800',2,1780004800,1780005100,'infrastructure','757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3','http://127.0.0.1:37065/#/builders/4/builds/2','','',0);
INSERT INTO "builds" VALUES(7,3,'2-1780004200',2,1780004200,1780004500,'red','7e85b3d8ea21a4fa661d179f0310e6a65b95556e','http://127.0.0.1:37065/#/builders/3/builds/2','check','',0);
INSERT INTO "builds" VALUES(8,2,'2-1780003600',2,1780003600,1780003900,'red','757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3','http://127.0.0.1:37065/#/builders/2/builds/2','check','',1);
INSERT INTO "builds" VALUES(9,3,'3-1780005400',3,1780005400,1780005700,'green','757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3','http://127.0.0.1:37065/#/builders/3/builds/3','','',0);
CREATE TABLE comments (
  repository TEXT NOT NULL, pull_request INTEGER NOT NULL, digest TEXT NOT NULL, url TEXT NOT NULL,
  PRIMARY KEY (repository, pull_request)) WITHOUT ROWID;
INSERT INTO "comments" VALUES('o/r',1024,'ebaf88f2f96e7ae5','http://127.0.0.1:33413/o/r/pull/1024#issuecomment-2');
CREATE TABLE failures (
  problem INTEGER NOT NULL REFERENCES problems, builder INTEGER NOT NULL REFERENCES builders,
  build INTEGER NOT NULL REFERENCES builds, test INTEGER NOT NULL REFERENCES tests,
  PRIMARY KEY (problem, builder, build, test)) WITHOUT ROWID;
INSERT INTO "failures" VALUES(1,1,5,1);
INSERT INTO "failures" VALUES(2,4,6,2);
INSERT INTO "failures" VALUES(3,3,7,3);
INSERT INTO "failures" VALUES(4,2,8,4);
CREATE TABLE problem_keys (
  key TEXT NOT NULL, problem INTEGER NOT NULL REFERENCES problems,
  PRIMARY KEY (key, problem)) WITHOUT ROWID;
INSERT INTO "problem_keys" VALUES('0b8b72bac6141b5c',3);
INSERT INTO "problem_keys" VALUES('1e8d7329360c33fe',1);
INSERT INTO "problem_keys" VALUES('76598ced540c1f3b',4);
INSERT INTO "problem_keys" VALUES('991f550217c3d34e',3);
INSERT INTO "problem_keys" VALUES('a6f4304107701685',2);
INSERT INTO "problem_keys" VALUES('c1a9d3522fbb693d',3);
INSERT INTO "problem_keys" VALUES('d8ba6865e99533b0',1);
INSERT INTO "problem_keys" VALUES('d8bfebc573b3966f',3);
INSERT INTO "problem_keys" VALUES('dbc43dd8af22b70c',4);
INSERT INTO "problem_keys" VALUES('e9ce7ba5c2705f75',3);
INSERT INTO "problem_keys" VALUES('f31d54d1f86a0b6e',2);
CREATE TABLE problem_tests (
  problem INTEGER NOT NULL REFERENCES problems, test INTEGER NOT NULL REFERENCES tests,
  PRIMARY KEY (problem, test)) WITHOUT ROWID;
INSERT INTO "problem_tests" VALUES(1,1);
INSERT INTO "problem_tests" VALUES(2,2);
INSERT INTO "problem_tests" VALUES(3,3);
INSERT INTO "problem_tests" VALUES(4,4);
CREATE TABLE problems (
  id INTEGER PRIMARY KEY, signature TEXT NOT NULL, failure TEXT NOT NULL,
  last_build INTEGER NOT NULL, open INTEGER NOT NULL DEFAULT 1,
  standing TEXT NOT NULL DEFAULT '', verdict TEXT NOT NULL DEFAULT '',
  judged_through INTEGER NOT NULL DEFAULT 0, failure_at INTEGER NOT NULL DEFAULT 0);
INSERT INTO "problems" VALUES(1,'check=define amdgpu_kernel void large | kind=filecheck | problem=CHECK0 expected string not found in input | test=LLVM :: tools/llvm-split/AMDGPU/kernels.ll','{"kind":"filecheck","test":"LLVM :: tools/llvm-split/AMDGPU/kernels.ll","file":"llvm/test/tools/llvm-split/AMDGPU/kernels.ll","line":5,"message":"CHECK0: expected string not found in input","expected":"; CHECK0: define amdgpu_kernel void @large","actual":"define amdgpu_kernel void @small() {","run_line":2,"command":"FileCheck --check-prefix=CHECK0 /home/user/llvm-project/llvm/test/tools/llvm-split/AMDGPU/kernels.ll < /home/user/bot-build/test/tools/llvm-split/AMDGPU/Output/kernels.ll.tmp0","signature":"check=define amdgpu_kernel void large | kind=filecheck | problem=CHECK0 expected string not found in input | test=LLVM :: tools/llvm-split/AMDGPU/kernels.ll"}',5,1,'{"state":"ongoing","id":1,"first_seen":1780003300,"last_seen":1780003300,"tests":["LLVM :: tools/llvm-split/AMDGPU/kernels.ll"],"test_count":1,"good":"17aa67e6286efa6ddbb1a0145bb108ea30255ad1","bad":"757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3","shared":["the tag ''amdgpu''"],"bots":[{"builder":"amdgpu","url":"http://127.0.0.1:37065/#/builders/1/builds/2","good":"17aa67e6286efa6ddbb1a0145bb108ea30255ad1","bad":"757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3","builds":1,"open":true}]}','{"status":"found","commits":["7e85b3d8ea21a4fa661d179f0310e6a65b95556e"],"details":[{"commit":"7e85b3d8ea21a4fa661d179f0310e6a65b95556e","subject":"[AMDGPU] Simplify the choice of partition (#1024)","author":"Example Generator","pull_request":1024}],"proof":"boundary","cause":"regression","why":"The test''s result changes with this commit.","fix":"Fix or revert it; or, if the new output is right, update llvm/test/tools/llvm-split/AMDGPU/kernels.ll.","diff":"@@ -1,6 +1,7 @@\n ; ModuleID = ''module''\n-define amdgpu_kernel void @large(i32 %n) {\n-%a = mul i32 %n, 3\n-%b = add i32 %a, 1\n+define amdgpu_kernel void @small() {\n+ret void\n+}\n+define amdgpu_kernel void @tiny() {\n ret void\n }\n","confidence":1.0,"builds":4,"probes":[{"commit":"757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3","positions":[36],"outcome":"bad","runs":20,"failures":20,"build_seconds":6.431418,"test_seconds":5.139533,"remembered":true,"log":"/home/user/.cache/culprit/workspaces-v1/llvm-project-ab1ef364/logs/757c7058b7d6-52599447f8911d91/probe.log"},{"commit":"688adb80e238d38128db9b385f6e8b10d0932ad4","positions":[10],"outcome":"good","runs":3,"failures":0,"build_seconds":7.986168,"test_seconds":0.910068,"log":"/home/user/.cache/culprit/workspaces-v1/llvm-project-ab1ef364/logs/688adb80e238-9c7831a380e72ab2/probe.log"},{"commit":"9594cb5c8d8cb56a72ea145a3388d61b008748f7","positions":[15],"outcome":"good","runs":3,"failures":0,"build_seconds":2.141152,"test_seconds":0.840349,"log":"/home/user/.cache/culprit/workspaces-v1/llvm-project-ab1ef364/logs/9594cb5c8d8c-ffa3e83e47b273db/probe.log"},{"commit":"7e85b3d8ea21a4fa661d179f0310e6a65b95556e","positions":[23],"outcome":"bad","runs":8,"failures":8,"build_seconds":6.875423,"test_seconds":1.999562,"log":"/home/user/.cache/culprit/workspaces-v1/llvm-project-ab1ef364/logs/7e85b3d8ea21-7ea646ebc3e555ee/probe.log"},{"commit":"d4fe55c28e204f22cbd08f272a156c661ec882d8","positions":[22],"outcome":"good","runs":8,"failures":0,"build_seconds":1.323232,"test_seconds":2.073083,"log":"/home/user/.cache/culprit/workspaces-v1/llvm-project-ab1ef364/logs/d4fe55c28e20-3001f2ca14103ac5/probe.log"}],"range_size":36,"positions":[23],"notes":["It has not been reverted, and reverts cleanly on 757c7058b7d6."],"repeat":"culprit bisect ''http://127.0.0.1:37065/#/builders/1/builds/2'' --test llvm/test/tools/llvm-split/AMDGPU/kernels.ll --good 17aa67e6286e --bad 757c7058b7d6 --proof boundary --extend"}',5,1780003000);
INSERT INTO "problems" VALUES(2,'kind=infra | trouble=a lost worker','{"kind":"infra","message":"a lost worker: the build did not finish","signature":"kind=infra | trouble=a lost worker"}',6,1,'{"state":"infrastructure","id":2,"first_seen":1780005100,"last_seen":1780005100,"tests":["a lost worker: the build did not finish"],"test_count":1,"bots":[{"builder":"spot","url":"http://127.0.0.1:37065/#/builders/4/builds/2","good":"17aa67e6286efa6ddbb1a0145bb108ea30255ad1","bad":"757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3","builds":1,"open":true}]}','',0,1780004800);
INSERT INTO "problems" VALUES(3,'kind=link | problem=undefined | symbol=LLVMInitializeAMDGPUTarget | symbol=llvm::EnableSplitting | symbol=llvm::PrintModulePass::run | symbol=llvm::SplitGraph','{"kind":"link","file":"llvm/tools/llvm-split/llvm-split.cpp","line":3,"symbols":["LLVMInitializeAMDGPUTarget","llvm::EnableSplitting","llvm::PrintModulePass::run(llvm::Module&, llvm::ArrayRef<char const*>) const","vtable for llvm::SplitGraph"],"target":"bin/llvm-split","message":"4 undefined symbols","objects":["llvm-split/llvm-split.cpp","LLVMTransformUtils/SplitModule.cpp"],"signature":"kind=link | problem=undefined | symbol=LLVMInitializeAMDGPUTarget | symbol=llvm::EnableSplitting | symbol=llvm::PrintModulePass::run | symbol=llvm::SplitGraph"}',7,0,'{"state":"fixed","id":3,"first_seen":1780004500,"last_seen":1780004500,"tests":["bin/llvm-split"],"test_count":1,"good":"17aa67e6286efa6ddbb1a0145bb108ea30255ad1","bad":"7e85b3d8ea21a4fa661d179f0310e6a65b95556e","last_bad":"7e85b3d8ea21a4fa661d179f0310e6a65b95556e","fixed":"757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3","bots":[{"builder":"shared","url":"http://127.0.0.1:37065/#/builders/3/builds/2","good":"17aa67e6286efa6ddbb1a0145bb108ea30255ad1","bad":"7e85b3d8ea21a4fa661d179f0310e6a65b95556e","last_bad":"7e85b3d8ea21a4fa661d179f0310e6a65b95556e","fixed":"757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3","builds":1}]}','',0,1780004200);
INSERT INTO "problems" VALUES(4,'kind=crash | pass=Branch relaxation pass | test=LLVM :: CodeGen/AMDGPU/llvm.amdgcn.permlane64.ll','{"kind":"crash","test":"LLVM :: CodeGen/AMDGPU/llvm.amdgcn.permlane64.ll","message":"crashed with a stack dump","run_line":1,"command":"/home/tcwg-buildbot/worker/clang-x64-quick/stage1/bin/llc -mtriple=amdgcn -mcpu=gfx900 < /home/tcwg-buildbot/worker/clang-x64-quick/llvm/llvm/test/CodeGen/AMDGPU/llvm.amdgcn.permlane64.ll | /home/tcwg-buildbot/worker/clang-x64-quick/stage1/bin/FileCheck /home/tcwg-buildbot/worker/clang-x64-quick/llvm/llvm/test/CodeGen/AMDGPU/llvm.amdgcn.permlane64.ll","pass":"Branch relaxation pass","signature":"kind=crash | pass=Branch relaxation pass | test=LLVM :: CodeGen/AMDGPU/llvm.amdgcn.permlane64.ll"}',8,1,'{"state":"ongoing","id":4,"first_seen":1780003900,"last_seen":1780003900,"tests":["LLVM :: CodeGen/AMDGPU/llvm.amdgcn.permlane64.ll"],"test_count":1,"good":"17aa67e6286efa6ddbb1a0145bb108ea30255ad1","bad":"757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3","shared":["the tag ''asserts''"],"bots":[{"builder":"asserts","url":"http://127.0.0.1:37065/#/builders/2/builds/2","good":"17aa67e6286efa6ddbb1a0145bb108ea30255ad1","bad":"757c7058b7d6deb6d0c358b0daa41edc2e7d4cd3","builds":1,"open":true}]}','',0,1780003600);
CREATE TABLE runs (
  id INTEGER PRIMARY KEY, finished_at INTEGER NOT NULL, last_build INTEGER NOT NULL);
INSERT INTO "runs" VALUES(1,1798354096,5);
INSERT INTO "runs" VALUES(2,1798354097,8);
INSERT INTO "runs" VALUES(3,1798354098,9);
CREATE TABLE tests (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, base_name TEXT NOT NULL);
INSERT INTO "tests" VALUES(1,'LLVM :: tools/llvm-split/AMDGPU/kernels.ll','kernels.ll');
INSERT INTO "tests" VALUES(2,'a lost worker: the build did not finish','finish');
INSERT INTO "tests" VALUES(3,'bin/llvm-split','llvm-split');
INSERT INTO "tests" VALUES(4,'LLVM :: CodeGen/AMDGPU/llvm.amdgcn.permlane64.ll','llvm.amdgcn.permlane64.ll');
CREATE INDEX builds_in_order ON builds (builder, started_at, number);
CREATE INDEX tests_by_base_name ON tests (base_name);
CREATE INDEX problems_by_test ON problem_tests (test, problem);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('builds',9);
COMMIT;
