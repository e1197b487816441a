/** What a call gives back, and the sink that masks and bounds it. */
@NullMarked
package dev.sluice.application.answer;

import org.jspecify.annotations.NullMarked;
