/** Telling a team's chat that something waits. */
@NullMarked
package dev.sluice.adapter.common.notice;

import org.jspecify.annotations.NullMarked;
