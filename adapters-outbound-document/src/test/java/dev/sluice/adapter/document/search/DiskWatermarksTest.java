package dev.sluice.adapter.document.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import org.junit.jupiter.api.Test;

class DiskWatermarksTest {
    private static final long GB = 1L << 30;

    @Test
    void theUsualMarksApplyWhereNoneIsListed() {
        DiskWatermarks usual = new DiskWatermarks(Trees.EMPTY);

        assertThat(usual.passed(100, 16)).isZero();
        assertThat(usual.passed(100, 14)).isEqualTo(1);
        assertThat(usual.passed(100, 4)).isEqualTo(3);
    }

    @Test
    void aMarkIsAShareOrASize() {
        assertThat(with("low", "0.5").passed(100 * GB, 49 * GB)).isEqualTo(1);
        assertThat(with("low", "0.5").passed(100 * GB, 51 * GB)).isZero();
        assertThat(with("low", "50GB").passed(100 * GB, 49 * GB)).isEqualTo(1);
        assertThat(with("low", "50g").passed(100 * GB, 51 * GB)).isZero();
    }

    @Test
    void aLargeDiskNeedsOnlyItsHeadroom() {
        assertThat(with("low.max_headroom", "200gb").passed(10_000 * GB, 1_200 * GB))
                .isZero();
        assertThat(with("low.max_headroom", "-1").passed(10_000 * GB, 1_200 * GB))
                .isEqualTo(1);
    }

    private static DiskWatermarks with(String name, String value) {
        return new DiskWatermarks(Trees.object(
                "persistent", Trees.object("cluster.routing.allocation.disk.watermark." + name, Value.of(value))));
    }
}
