package dev.sluice.application.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.application.port.out.Check;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockingTreeTest {
    /** A case is {@code session<blockers}, and each session has waited as many seconds as its number. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 2<1 3<2          | 1(2(3)) 2 waiting 3 s
            1 2<1 3<1,2        | 1(2 3) 2 waiting 3 s
            1 2 3<1,2          | 1(3) 1 waiting 3 s; 2(3) 1 waiting 3 s
            2<9                | 9(2) 1 waiting 2 s
            1<2 2<1            | ''
            1 2<1,3 3<2        | 1(2(3)) 2 waiting 3 s
            1<1 2              | ''
            1 2<1 3<1 4<1 5<1 6<1 7<1 8<1 9<8 | 1(2 3 4 5 6 7) 8 waiting 9 s
            """)
    void onlyHeadsAreFindings(String sessions, String expected) {
        List<Value.Obj> rows = Stream.of(sessions.split(" ", -1))
                .map(session -> session.split("<", -1))
                .map(parts -> new Fields()
                        .put("session", parts[0])
                        .put("wait_seconds", parts[0])
                        .put("blocked_by", parts.length > 1 ? parts[1] : null)
                        .build())
                .toList();
        assertThat(BlockingTree.heads(rows).stream()
                        .map(head -> drawn(head) + " " + Trees.text(head, "sessions_waiting") + " waiting "
                                + Trees.text(head, BlockingTree.LONGEST_WAIT) + " s")
                        .collect(Collectors.joining("; ")))
                .isEqualTo(expected);
    }

    private static String drawn(Value row) {
        List<String> waiters = Trees.items(row, Check.BLOCKS).stream()
                .map(BlockingTreeTest::drawn)
                .toList();
        return Trees.text(row, "session") + (waiters.isEmpty() ? "" : "(" + String.join(" ", waiters) + ")");
    }
}
