-- A study as format version 1 stores it. Its one listener is simulated.
PRAGMA application_id = 1097032531;
BEGIN TRANSACTION;
CREATE TABLE items (
    code TEXT PRIMARY KEY, clips TEXT, recording TEXT, speaker TEXT, accent TEXT, condition TEXT,
    expected INTEGER, status TEXT, words INTEGER, uncertain_words INTEGER, note TEXT,
    fingerprint TEXT);
INSERT INTO "items" VALUES('kkk','["1.flac"]','a.wav','Ann','korean','anonymous',NULL,'open',1,0,'','ab');
INSERT INTO "items" VALUES('mmm','[]','b.wav','Bo','hindi','anonymous',NULL,'held',3,1,'','cd');
CREATE TABLE listeners (number INTEGER PRIMARY KEY, token TEXT UNIQUE, background TEXT);
INSERT INTO "listeners" VALUES(1,'link1','{"native":true,"familiar":false,"language":"","simulated":true}');
INSERT INTO "listeners" VALUES(2,'link2',NULL);
CREATE TABLE scripts (code TEXT PRIMARY KEY REFERENCES items, script TEXT, original TEXT);
INSERT INTO "scripts" VALUES('kkk','{"words":[{"text":"Yes.","start":0.1,"end":0.5,"uncertain":false,"confidence":1.0}],"duration":1.0,"needs_review":false,"unclear":[]}','');
INSERT INTO "scripts" VALUES('mmm','{"words":[{"text":"I","start":0.0,"end":0.2,"uncertain":false,"confidence":1.0},{"text":"am","start":0.2,"end":0.4,"uncertain":false,"confidence":1.0},{"text":"[Mario]","start":0.4,"end":0.9,"uncertain":true,"confidence":0.0}],"duration":3.0,"needs_review":true,"unclear":[[1.5,2.5]]}','2.flac');
CREATE TABLE study (design TEXT, secret TEXT, names TEXT);
INSERT INTO "study" VALUES('{"preset":"exam","title":"Listening test","consent":"Agreed?","familiarity":"Do you often hear English spoken with a foreign accent?","scales":[{"name":"fluency","question":"How fluent is the candidate?","low":1,"high":5,"ends":["Halting","Effortless"],"reference":false}],"trials":null,"checks":0,"control_accent":"","raters_per_recording":2,"accent":"us","seed":0}','example','["maria"]');
CREATE TABLE trials (
    listener INTEGER REFERENCES listeners, position INTEGER, code TEXT REFERENCES items,
    swapped INTEGER, answer TEXT, time TEXT DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (listener, position)) WITHOUT ROWID;
INSERT INTO "trials" VALUES(1,0,'kkk',0,'{"scores":[4],"comment":""}','2027-01-04 11:19:50');
COMMIT;
