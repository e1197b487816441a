package dev.sluice.it.health;

import static dev.sluice.it.health.Patient.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** The cluster is shared, so the connections are open to this test's indices alone. */
class SearchHealthIT {
    @ParameterizedTest
    @EnumSource(names = {"OPENSEARCH", "ELASTICSEARCH"})
    void eachTroubleIsFound(Backend backend) {
        Database database = backend.newDatabase();
        String prefix = database.name() + "-";
        database.execute(
                "PUT /" + prefix + "logs {\"settings\":{\"number_of_replicas\":0}}",
                "POST /" + prefix + "logs/_doc?refresh=true {\"text\":\"" + SECRET + "\"}",
                "POST /" + prefix + "logs/_doc?refresh=true {\"text\":\"other\"}",
                "POST /" + prefix + "logs/_search {}");
        try (Patient patient = new Patient(database, "allow_tables = [\"" + prefix + "*\"]\n", "")) {
            JsonNode healthy = patient.ask("all", "");
            assertThat(Patient.notChecked(healthy)).isEmpty();
            // Whether the machine's disk is full is not this test's to choose.
            assertThat(healthy.get("findings").findValuesAsString("check")).isSubsetOf("disk");
            assertThat(patient.ask("all", "space")
                            .at("/largest_indices/0/documents")
                            .asInt())
                    .isEqualTo(2);
            disk(database, patient);
            if (backend == Backend.OPENSEARCH) {
                slowIndex(database, patient, prefix + "slow");
            } else {
                // The tests' Elasticsearch runs no scripts.
                patient.assertFoundFrom("slow_index", 0, 1_000);
            }

            tasks(database, patient, prefix + "logs");

            database.execute(
                    "PUT /" + prefix + "logs/_settings {\"number_of_replicas\":1}",
                    "PUT /" + prefix
                            + "vault?wait_for_active_shards=0 {\"settings\":{\"index.routing.allocation.require.rack\":\""
                            + SECRET + "\"}}");
            try {
                var _ = patient.finding("", "cluster_red");
                assertThat(patient.findings("", "unassigned_shards"))
                        .extracting(finding ->
                                finding.get("severity").asString() + " " + finding.at("/measured/refused_by"))
                        .containsExactly("critical [\"filter\"]", "warning [\"same_shard\"]");
                patient.assertNothingLeaks();
            } finally {
                database.execute("DELETE /" + prefix + "vault", "DELETE /" + prefix + "logs");
            }
        }
    }

    /** The tests' clusters do not act on their watermarks, so other tests do not notice. */
    private static void disk(Database database, Patient patient) {
        String marks = "PUT /_cluster/settings {\"persistent\":{\"cluster.routing.allocation.disk.watermark\":"
                + "{\"low\":\"%s\",\"high\":\"%s\",\"flood_stage\":\"%s\"}}}";
        try {
            database.execute(marks.formatted("3b", "2b", "1b"));
            assertThat(patient.findings("", "disk")).isEmpty();
            database.execute(marks.formatted("900pb", "2b", "1b"));
            assertThat(patient.finding("", "disk").get("severity").asString()).isEqualTo("warning");
            database.execute(marks.formatted("0%", "0%", "0%"));
            assertThat(patient.finding("", "disk").get("severity").asString()).isEqualTo("critical");
        } finally {
            database.execute(marks.replace("\"%s\"", "null"));
        }
    }

    /** A script's loop may turn a million times, and each call of a function counts anew. */
    private static void slowIndex(Database database, Patient patient, String index) {
        String script =
                "boolean before(long end) { for (int i = 0; i < 10000; i++) { System.nanoTime(); } return System.nanoTime() < end; }"
                        + " long end = System.nanoTime() + 1010000000L; int turns = 0; while (before(end)) { turns++; } return true;";
        database.execute(
                "PUT /" + index + " {\"settings\":{\"number_of_replicas\":0}}",
                "POST /" + index + "/_doc?refresh=true {}",
                "POST /" + index + "/_search {\"query\":{\"script\":{\"script\":\"" + script + "\"}}}");
        assertThat(patient.finding("slow", "slow_index").at("/measured/index").asString())
                .isEqualTo(index);
        database.execute("DELETE /" + index);
    }

    private static void tasks(Database database, Patient patient, String index) {
        database.execute("PUT /" + index + "/_settings {\"refresh_interval\":\"-1\"}");
        var write = Patient.inBackground(
                database, "POST /" + index + "/_doc?refresh=wait_for {\"text\":\"" + SECRET + "\"}");
        Await.until(
                "the write",
                () -> patient.ask("all", "activity").get("tasks").toString().contains("indices:data/write"));
        patient.assertFoundFrom("long_task", 0, 300);
        Await.until(
                "its end",
                () -> !database.execute("POST /" + index + "/_refresh").isEmpty() && write.isDone());
    }
}
