package dev.sluice.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import org.junit.jupiter.api.Test;

/** {@code compare} on the engines that declare indexes, validators and mappings, but no columns. */
class DocumentCompareIT {
    @Test
    void mongodbComparesIndexesAndValidators() {
        try (Session session = Sluice.with(mongo(60, 18, "planted-a").config("dev", "dev", "read")
                        + mongo(90, 21, "planted-b").config("prod", "prod", "read"))
                .serve()) {
            assertThat(session.call("db_schema", "connection", "dev", "compare", "prod")
                            .json("differences"))
                    .isEqualTo("""
                    [["users","index expiry",[["at DESC"],false,"ttl",{"expireAfterSeconds":60}],[["at DESC"],false,"ttl",{"expireAfterSeconds":90}]],\
                    ["users","check validator.age",{"minimum":18},{"minimum":21}]]""");
            assertThat(session.call("db_schema", "connection", "dev", "target", "users")
                            .json()
                            .toString())
                    .contains(
                            "[\"validator.password\",{\"bsonType\":\"string\",\"enum\":[\"?\"]}]",
                            "\"required\":[\"password\"]");
        }
    }

    private static Database mongo(int seconds, int age, String secret) {
        Database db = Backend.MONGODB.newDatabase();
        db.execute("""
                {"create": "users", "validator": {"$jsonSchema": {"required": ["password"],
                  "properties": {"age": {"minimum": %d}, "password": {"bsonType": "string", "enum": ["%s"]}}}}}""".formatted(age, secret), """
                {"createIndexes": "users", "indexes": [{"name": "expiry", "key": {"at": -1}, "expireAfterSeconds": %d},
                  {"name": "weak", "key": {"age": 1}, "partialFilterExpression": {"password": "%s"}}]}""".formatted(seconds, secret));
        return db;
    }

    /** A second cluster takes long to start, so here both connections reach the same one. */
    @Test
    void searchFindsAClusterLikeItself() {
        Database db = Backend.OPENSEARCH.newDatabase();
        String books = db.name() + "books";
        db.execute("PUT /" + books
                + " {\"mappings\": {\"properties\": {\"title\": {\"type\": \"text\", \"analyzer\": \"english\"}}}}");
        try (Session session = Sluice.with(db.config("dev", "dev", "read") + db.config("prod", "prod", "read"))
                .serve()) {
            Answer answer = session.call("db_schema", "connection", "dev", "compare", "prod", "target", books);
            assertThat(answer.json("tables_in_both")).isEqualTo("1");
            assertThat(answer.json("differences")).isEqualTo("[]");
        }
    }
}
