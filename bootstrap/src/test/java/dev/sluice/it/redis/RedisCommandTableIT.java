package dev.sluice.it.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.redis.CommandSpec;
import dev.sluice.domain.redis.CommandTable;
import dev.sluice.domain.redis.RedisGuard;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the command table against what the server says of its own commands. */
class RedisCommandTableIT {
    /** Those whose keys no fixed position gives. */
    private static final Map<String, String> SAMPLES = Map.ofEntries(
            Map.entry("SORT", "SORT a LIMIT 0 1 STORE b"),
            Map.entry("XREAD", "XREAD COUNT 1 STREAMS a b 0 0"),
            Map.entry("XREADGROUP", "XREADGROUP GROUP g c STREAMS a b 0 0"),
            Map.entry("XADD", "XADD a * f v"),
            Map.entry("CONFIG GET", "CONFIG GET hz"),
            Map.entry("CLIENT KILL", "CLIENT KILL ID 1"),
            Map.entry("GEOSEARCH", "GEOSEARCH a FROMMEMBER m BYRADIUS 1 km"),
            Map.entry("GEOSEARCHSTORE", "GEOSEARCHSTORE a b FROMMEMBER m BYRADIUS 1 km"),
            Map.entry("MSETEX", "MSETEX 2 a 1 b 2 EX 9"),
            Map.entry("HSETEX", "HSETEX a FIELDS 1 f v"),
            Map.entry("XDELEX", "XDELEX a IDS 1 1"),
            Map.entry("XACKDEL", "XACKDEL a g IDS 1 1"),
            Map.entry("XNACK", "XNACK a g FAIL IDS 1 1"),
            Map.entry("XTRIM", "XTRIM a MAXLEN 1"),
            Map.entry("LMPOP", "LMPOP 2 a b LEFT"),
            Map.entry("ZMPOP", "ZMPOP 2 a b MIN"));

    private static final String ADMINISTRATIVE =
            "SLOWLOG (LEN|GET)|CLIENT (LIST|KILL)|CONFIG GET|LATENCY (LATEST|HISTORY|HISTOGRAM|DOCTOR)";

    private static Database db;

    @BeforeAll
    static void start() {
        db = Backend.REDIS.newDatabase();
    }

    @Test
    void agreesWithTheServerOnArityFlagsAndKeys() {
        List<String> unknown = new ArrayList<>();
        for (CommandSpec command : CommandTable.all()) {
            List<String> info = db.execute("COMMAND INFO " + command.name().replace(' ', '|'))
                    .lines()
                    .toList();
            if (info.size() == 1) {
                unknown.add(command.name());
                continue;
            }
            int arity = Integer.parseInt(info.get(1));
            // ZRANK and ZREVRANK gained an option in Redis 7.2.
            assertThat(command.name().endsWith("RANK") ? Math.abs(command.arity()) : command.arity())
                    .as(command.name())
                    .isEqualTo(command.name().endsWith("RANK") ? Math.abs(arity) : arity);
            if (!command.permissions().contains(Permission.CALL)
                    && !command.permissions().contains(Permission.MAINTAIN)) {
                assertThat(Permission.anyWrites(command.permissions()))
                        .as(command.name())
                        .isEqualTo(info.contains("write"));
            }
            if (!command.name().matches(ADMINISTRATIVE)) {
                assertThat(info).as(command.name()).doesNotContain("admin", "pubsub");
            }
            assertThat(info.contains("blocking") && !command.name().startsWith("XREAD"))
                    .as(command.name())
                    .isFalse();
            checkKeys(command);
        }
        assertThat(unknown)
                .as("newer than the server")
                .allMatch(
                        name -> name.matches(
                                "HP?(EXPIRE.*|TTL|ERSIST)|(H[GS]ET|MSET|DEL|XDEL|INCR)EX|(HGET|XACK)DEL|XNACK|DIGEST|AR.*|V.*"));
    }

    @Test
    void noCommandOfTheServerIsTakenForAMisspelling() {
        List<String> commands = db.execute("COMMAND LIST").lines().toList();
        assertThat(commands).contains("get", "flushall");
        for (String command : commands) {
            Throwable refusal = catchThrowable(
                    () -> new RedisGuard().judge(Request.of(Tool.DB_WRITE, null, command.replace('|', ' '))));
            assertThat(String.valueOf(refusal)).as(command).doesNotContain("spelling");
        }
    }

    private static void checkKeys(CommandSpec command) {
        String line = SAMPLES.getOrDefault(command.name(), sample(command));
        List<String> ours = new RedisGuard()
                .judge(Request.of(Tool.DB_WRITE, null, line)).needs().tables().stream()
                        .map(TableName::name)
                        .toList();
        if (command.keys().isEmpty()) {
            assertThatThrownBy(() -> db.execute("COMMAND GETKEYS " + line))
                    .as(line)
                    .hasMessageContaining("ERR");
        } else {
            assertThat(ours)
                    .as(line)
                    .containsExactlyInAnyOrderElementsOf(
                            db.execute("COMMAND GETKEYS " + line).lines().toList());
        }
    }

    /** Every argument is a different number, and a count of keys is 2. */
    private static String sample(CommandSpec command) {
        if (command.options() != null && command.options().arguments().containsKey("FIELDS")) {
            return command.name() + (command.options().from() == 3 ? " a 9" : " a") + " FIELDS 1 f";
        }
        int count = command.keys().stream()
                .filter(place -> place.startsWith("#"))
                .mapToInt(place -> Integer.parseInt(place.substring(1, 2)))
                .findFirst()
                .orElse(0);
        boolean open = command.keys().stream().anyMatch(place -> place.contains(".."));
        int words = count > 0 ? count + 3 : Math.abs(command.arity()) + (open ? 2 : 0);
        StringJoiner line = new StringJoiner(" ").add(command.name());
        for (int i = command.nameWords().size(); i < words; i++) {
            line.add(i == count ? "2" : Integer.toString(100 + i));
        }
        return line.toString();
    }
}
