-- A workspace's store as hwr 0.1.0 wrote it, with its paths made relative: the batch of conftest.py, and a dropped file.
BEGIN TRANSACTION;
CREATE TABLE batches (id TEXT PRIMARY KEY, digest TEXT UNIQUE, body TEXT NOT NULL);
INSERT INTO "batches" VALUES('04568f66','ad1b11c92bc0269b255fe660ec664d9371bdb717d9e3250d28efc7d2856ccdbe',CAST('{"id":"04568f66","name":"batch.jsonl","setup":{"reader":"vietnamese","language":"vi","word_ends":"","columns":[],"field_profiles":{}},"complete":true,"offset":1180,"problem":"","folder":"."}' AS BLOB));
INSERT INTO "batches" VALUES('5b0e7452',NULL,CAST('{"id":"5b0e7452","name":"dropped","setup":{"reader":"vietnamese","language":"vi","word_ends":"","columns":[],"field_profiles":{}},"complete":true,"offset":0,"problem":"","folder":""}' AS BLOB));
CREATE TABLE entries (
    batch TEXT, sheet INTEGER, number INTEGER, state TEXT, sureness REAL, body TEXT NOT NULL,
    unfiled INTEGER NOT NULL DEFAULT 0,  -- the dataset has yet to follow its last change
    PRIMARY KEY (batch, sheet, number)
);
INSERT INTO "entries" VALUES('04568f66',2,1,'open',0.3,CAST('{"number":1,"text":"Số nha mới","box":[40,35,271,95],"words":[{"text":"Số","confidence":0.99,"box":[40,35,91,95]},{"text":"nha","confidence":0.3,"box":[109,35,181,95]},{"text":"mới","confidence":0.99,"box":[199,35,271,95]}],"block":0,"sureness":0.3,"state":"open","revision":0,"rank":1.0}' AS BLOB),0);
INSERT INTO "entries" VALUES('04568f66',2,2,'open',0.0,CAST('{"number":2,"text":"�","box":[40,135,115,195],"words":[{"text":"�","confidence":0.0,"box":[40,135,115,195]}],"block":0,"sureness":0.0,"state":"open","revision":0,"rank":2.0}' AS BLOB),0);
INSERT INTO "entries" VALUES('04568f66',1,1,'confirmed',0.5,CAST('{"number":1,"text":"Xin chào các bạn","box":[40,35,406,95],"words":[{"text":"Xin","confidence":0.99,"box":[40,35,102,95]},{"text":"chao","confidence":0.5,"box":[120,35,220,95]},{"text":"các","confidence":0.99,"box":[238,35,313,95]},{"text":"ban","confidence":0.7,"box":[331,35,406,95]}],"block":0,"sureness":0.5,"state":"confirmed","revision":1,"rank":1.0}' AS BLOB),0);
INSERT INTO "entries" VALUES('04568f66',1,2,'deleted',0.99,CAST('{"number":2,"text":"Hà Nội","box":[40,135,178,195],"words":[{"text":"Hà","confidence":0.99,"box":[40,135,94,195]},{"text":"Nội","confidence":0.99,"box":[112,135,178,195]}],"block":0,"sureness":0.99,"state":"deleted","revision":1,"rank":2.0}' AS BLOB),0);
INSERT INTO "entries" VALUES('04568f66',1,3,'open',0.0,CAST('{"number":3,"text":"thêm","box":[40,240,300,300],"words":[],"block":0,"sureness":0.0,"state":"open","revision":2,"rank":3.0}' AS BLOB),0);
INSERT INTO "entries" VALUES('5b0e7452',1,1,'open',9.88716916690434710623e-01,CAST('{"number":1,"text":"Số nhà mới","box":[41,37,271,85],"words":[{"text":"Số","confidence":0.9905271353539967,"box":[41,37,92,85]},{"text":"nhà","confidence":0.989316583979747,"box":[110,37,180,85]},{"text":"mới","confidence":0.9887169166904347,"box":[200,37,271,85]}],"block":0,"sureness":0.9887169166904347,"state":"open","revision":0,"rank":1.0}' AS BLOB),0);
INSERT INTO "entries" VALUES('5b0e7452',1,2,'open',9.84933086657145406839e-01,CAST('{"number":2,"text":"Huế","box":[43,137,115,185],"words":[{"text":"Huế","confidence":0.9849330866571454,"box":[43,137,115,185]}],"block":0,"sureness":0.9849330866571454,"state":"open","revision":0,"rank":2.0}' AS BLOB),0);
CREATE TABLE sheets (
    batch TEXT, number INTEGER, source TEXT, body TEXT NOT NULL, PRIMARY KEY (batch, number)
);
INSERT INTO "sheets" VALUES('04568f66',1,'one.png',CAST('{"page":{"source":"one.png","page":1,"width":700,"height":400,"lines":[]},"upload":null,"entries":[],"follows_failure":false,"batch":"04568f66","number":1}' AS BLOB));
INSERT INTO "sheets" VALUES('04568f66',2,'two.png',CAST('{"page":{"source":"two.png","page":1,"width":700,"height":400,"lines":[]},"upload":null,"entries":[],"follows_failure":false,"batch":"04568f66","number":2}' AS BLOB));
INSERT INTO "sheets" VALUES('5b0e7452',1,'two.png',CAST('{"page":{"source":"two.png","page":1,"width":700,"height":400,"lines":[]},"upload":"uploads/scan","entries":[],"follows_failure":false,"batch":"5b0e7452","number":1}' AS BLOB));
CREATE INDEX queue ON entries (batch, state, sureness, sheet, number);
CREATE INDEX unfiled ON entries (batch, sheet) WHERE unfiled;
CREATE INDEX sources ON sheets (batch, source);
COMMIT;
PRAGMA user_version = 1;
