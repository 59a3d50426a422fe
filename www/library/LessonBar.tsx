import { X } from "lucide";
import { Button, Prose } from "../components/controls";
import type { Desk } from "../page/desk";
import { lessons, lessonWorkspace } from "./catalog";

export function LessonBar({ desk, id, page }: { desk: Desk; id: string; page: number }) {
  const lesson = lessons.find((candidate) => candidate.id === id);
  const text = lesson?.pages[page]?.text;
  if (!lesson || text === undefined) return null;
  const turnTo = (other: number) => {
    desk.borrow(lessonWorkspace(lesson, other));
    desk.playground.pane.value = "step";
  };
  const leave = () => desk.playground.set({ lesson: undefined });
  const isLast = page === lesson.pages.length - 1;
  return (
    <section class="lesson" aria-label="Lesson">
      <div aria-live="polite">
        <h2>
          {lesson.title}
          <span>{`${page + 1} of ${lesson.pages.length}`}</span>
        </h2>
        <p>
          <Prose text={text} />
        </p>
      </div>
      <div class="actions">
        <Button label="Back" disabled={page === 0} onClick={() => turnTo(page - 1)} />
        <Button
          look="primary"
          label={isLast ? "Finish" : "Continue"}
          onClick={isLast ? leave : () => turnTo(page + 1)}
        />
        <Button look="icon" icon={X} label="Leave the lesson" onClick={leave} />
      </div>
    </section>
  );
}
