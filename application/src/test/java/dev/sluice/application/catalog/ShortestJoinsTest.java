package dev.sluice.application.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.application.port.out.TableDetail.ForeignKey;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShortestJoinsTest {
    private static final List<ForeignKey> KEYS = Stream.of(
                    "orders>accounts",
                    "products>accounts",
                    "users>accounts",
                    "items>orders",
                    "items>products",
                    "orders>users",
                    "users>users",
                    "notes>posts",
                    "notes>posts")
            .map(link -> link.split(">", 2))
            .map(ends ->
                    new ForeignKey(TableName.of(ends[0]), List.of("ref"), TableName.of(ends[1]), List.of("id"), null))
            .toList();

    @Test
    void prefersALinkTableToOneThatEverythingPointsAt() {
        assertThat(joins("orders", "products")).containsExactly("items>orders", "items>products");
    }

    @Test
    void aShorterChainWinsAllTheSame() {
        assertThat(joins("users", "products")).containsExactly("users>accounts", "products>accounts");
    }

    @Test
    void buildsOnWhatIsJoinedAlready() {
        assertThat(joins("users", "products", "items", "orders"))
                .containsExactly("orders>users", "items>orders", "items>products");
    }

    @Test
    void givesEachKeyOfAPairAndEachGroupThatIsApart() {
        assertThat(joins("alone", "posts", "orders", "notes", "users"))
                .containsExactly("notes>posts", "notes>posts", "orders>users");
    }

    private static List<String> joins(String... tables) {
        return ShortestJoins.among(Stream.of(tables).map(TableName::of).toList(), KEYS).stream()
                .map(key -> key.from() + ">" + key.to())
                .toList();
    }
}
