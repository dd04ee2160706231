// The tool renderer that every React contestant registers. Rows are memoised on plain values,
// so a product that hands over fresh objects on each delta is not made to redraw them.
import { memo } from "react";

const Row = memo(({ id, name, note, total, tag }) => (
  <tr>
    <td>{id}</td>
    <td>{name}</td>
    <td>{note}</td>
    <td>{total}</td>
    <td>{tag}</td>
  </tr>
));

export const Table = ({ rows = [] }) => (
  <table style={{ tableLayout: "fixed", width: "100%" }}>
    <tbody>
      {rows.map((row, i) => (
        <Row key={i} {...row} />
      ))}
    </tbody>
  </table>
);
